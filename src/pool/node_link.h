#ifndef NADIR_POOL_NODE_LINK_H
#define NADIR_POOL_NODE_LINK_H

#include "src/pool/outbox.h"

/* A coin's node as a source, for solo mining. Its blocks go to `recipient`. Release the result with
 * free(), which may follow its `close` at once. */
struct source *node_source_new(struct upstream *upstream, struct recipient *recipient);

#endif
