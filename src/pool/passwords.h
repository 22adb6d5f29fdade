/* Which password each pool and node gets. A node's may open its wallet, so no pool inherits one
 * that a node has too. A URL without a scheme may be a node's until its server has answered. */
#ifndef NADIR_POOL_PASSWORDS_H
#define NADIR_POOL_PASSWORDS_H

#include "src/pool/config.h"
#include "src/pool/transport/endpoint.h"

struct password_choice {
    const char *password; /* NULL for none */
    int withheld_for;     /* the node because of which a password was withheld, or -1 */
};

/* `kinds` tells what each entry of the list is now known to be. */
struct password_choice choose_password(const struct pool_list_config *list,
                                       const enum endpoint_kind kinds[MAX_POOLS], unsigned index);

/* False if -p stands before the -o of a node that it seems meant for, and so went to a pool. */
bool passwords_are_in_place(const struct pool_list_config *list,
                            const enum endpoint_kind kinds[MAX_POOLS], struct problem *problem);

#endif
