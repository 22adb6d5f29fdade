#ifndef NADIR_POOL_STRATUM_LINK_H
#define NADIR_POOL_STRATUM_LINK_H

#include "src/pool/pool.h"

/* A link to a pool: it connects, runs a Stratum session, and connects again when that ends. */
struct link *stratum_link_open(struct pool *pool, uv_loop_t *loop);

#endif
