/* Which dialect to greet a pool in, where its family has several. Some pools ban an address for a
 * few wrong greetings, so the one that has worked is saved from one run to the next. */
#ifndef NADIR_POOL_DIALECT_CHOICE_H
#define NADIR_POOL_DIALECT_CHOICE_H

#include "src/pool/transport/endpoint.h"
#include "src/protocol/core/dialect.h"
#include "src/protocol/core/family.h"

struct dialect_choice {
    size_t count; /* 0 if the URL names a dialect that the family does not speak */
    const struct dialect *dialects[MAX_DIALECTS];
    size_t current;    /* stays for as long as it works */
    unsigned refusals; /* of the first dialect's greeting, which is the one that can offend */
    double refusals_since;
};

/* Offers the dialect that the URL names, or else the family's. It starts with the one that last
 * worked at that host and port. */
struct dialect_choice dialect_choice_for(const struct family *family,
                                         const struct endpoint *endpoint);

/* Moves on after a greeting has failed. `was_refused` tells a refusal from silence. */
void dialect_choice_advance(struct dialect_choice *choice, bool was_refused, double now);

/* Saves the current one as that which works. */
void dialect_choice_save(const struct dialect_choice *choice, const struct endpoint *endpoint);

#endif
