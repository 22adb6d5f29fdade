/* Miners disagree on what a URL without a scheme means, so the server is asked. */
#ifndef NADIR_POOL_DETECT_LINK_H
#define NADIR_POOL_DETECT_LINK_H

#include "src/pool/pool.h"

/* This link gives no jobs, and sends no login. Once it has set the endpoint's kind, it should be
 * replaced by a link of that kind. */
struct link *detect_link_open(struct pool *pool, uv_loop_t *loop);

#endif
