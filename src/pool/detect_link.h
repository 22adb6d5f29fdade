/* Miners disagree on what a URL without a scheme means, so the server is asked. */
#ifndef NADIR_POOL_DETECT_LINK_H
#define NADIR_POOL_DETECT_LINK_H

#include "src/job/source.h"
#include "src/pool/upstream.h"

/* A source that gives no jobs, and sends no login. Once it has settled the endpoint's kind it
 * calls `suspend`, and should be replaced. Release the result with free(). */
struct source *detect_source_new(struct upstream *upstream);

#endif
