/* Which dialects a pool may speak, by the module's `dialect` and the URL's scheme, and which of
 * them has worked there before. Some pools ban an address for a few wrong greetings, so that is
 * kept from one run to the next. */
#ifndef NADIR_POOL_DIALECT_CACHE_H
#define NADIR_POOL_DIALECT_CACHE_H

#include "src/algo/algo.h"
#include "src/pool/transport/endpoint.h"

enum { MAX_GREETINGS = 2 };

/* The dialects to open a connection in, in the order to try them. */
struct greetings {
    size_t count; /* 0 if no pool can supply the algorithm */
    const struct dialect *dialects[MAX_GREETINGS];
};

/* Only the one that is `named`, unless that is NULL. */
struct greetings greetings_for(const struct algo *algo, const char *named);

/* The index of the one that last worked at that host and port, or 0. */
size_t greeting_recall(const struct greetings *greetings, const struct endpoint *endpoint);
void greeting_remember(const struct greetings *greetings, const struct endpoint *endpoint,
                       size_t index);

#endif
