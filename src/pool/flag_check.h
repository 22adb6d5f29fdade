/* Flags that no pool would heed are mistakes, and some would be costly ones. */
#ifndef NADIR_POOL_FLAG_CHECK_H
#define NADIR_POOL_FLAG_CHECK_H

#include "src/pool/pool.h"

/* The members are those of the options' pools. Also logs what the operator should know of the proxy
 * and of TLS. */
bool flags_suit_members(const struct options *options, const struct member *members,
                        struct problem *problem);

/* The part of that which can change when a URL without a scheme turns out to be a pool's. */
bool node_flags_are_used(const struct options *options, const struct member *members,
                         struct problem *problem);

#endif
