#ifndef NADIR_POOL_NODE_LINK_H
#define NADIR_POOL_NODE_LINK_H

#include "src/pool/outbox.h"

/* A link to a node, for solo mining. Its blocks go to the pool's `recipient`. */
struct link *node_link_open(struct pool *pool, uv_loop_t *loop);

#endif
