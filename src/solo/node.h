#ifndef NADIR_SOLO_NODE_H
#define NADIR_SOLO_NODE_H

#include "src/solo/outbox.h"

/* A coin's node as a source, for solo mining. Its blocks go to `recipient`. Release the result with
 * free(), which may follow its `close` at once. */
struct source *node_source_new(struct upstream *upstream, struct recipient *recipient);

#endif
