/* Refuses flags that none of the pools would use. They are mistakes, and some are costly ones. */
#ifndef NADIR_POOL_FLAG_CHECK_H
#define NADIR_POOL_FLAG_CHECK_H

#include "src/pool/pool.h"

/* `pools` are those made from the list. It also logs what the operator should know about the proxy
 * and TLS. */
bool flags_suit_pools(const struct pool_list_config *list, const struct pool *pools,
                      struct problem *problem);

/* Repeats the checks that can come out differently when a URL without a scheme turns out to be a
 * pool's. */
bool node_flags_are_used(const struct pool_list_config *list, const struct pool *pools,
                         struct problem *problem);

#endif
