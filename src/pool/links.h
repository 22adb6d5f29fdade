/* The three kinds of link that a pool can have. Each has a file of its own. */
#ifndef NADIR_POOL_LINKS_H
#define NADIR_POOL_LINKS_H

#include "src/pool/pool.h"

/* To a pool: it connects, runs a Stratum session, and connects again when that ends. */
struct link *stratum_link_open(struct pool *pool, uv_loop_t *loop);

/* To a node, for solo mining. Its blocks go to the pool's `recipient`. */
struct link *node_link_open(struct pool *pool, uv_loop_t *loop);

/* Miners disagree on what a URL without a scheme means, so this link asks the server. It gives no
 * jobs, and sends no login. Once it has set the endpoint's kind, a link of that kind follows it. */
struct link *detect_link_open(struct pool *pool, uv_loop_t *loop);

#endif
