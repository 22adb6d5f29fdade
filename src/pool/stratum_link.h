#ifndef NADIR_POOL_STRATUM_LINK_H
#define NADIR_POOL_STRATUM_LINK_H

#include "src/job/source.h"
#include "src/pool/upstream.h"

/* A Stratum pool as a source: it connects, and connects again. Release the result with free(),
 * which may follow its `close` at once. */
struct source *pool_source_new(struct upstream *upstream);

#endif
