/* The one check of an engine's results: a run of nonces is scored by the reference hash, and each
 * search of it must then give exactly its hits and its minimum. A function that returns false
 * leaves the reason in the session's `problem`. */
#ifndef NADIR_MODULE_SWEEP_H
#define NADIR_MODULE_SWEEP_H

#include "src/base/memory.h"
#include "src/module/session.h"

/* Odd, so that the last tile and warp are partly used, and more than one CUDA block. An engine
 * must be able to list this many hits. */
enum { SWEEP_NONCES = 301 };

/* Starts with no nonces. Free `scores` afterwards. */
struct sweep {
    struct nadir_work work;
    uint64_t first_nonce;
    uint32_t count;
    struct bytes scores;
};

/* Scores the next nonces. The session needs only its `algo`. */
bool sweep_extend(struct sweep *sweep, struct session *session, uint32_t nonces);
uint64_t sweep_score(const struct sweep *sweep, uint32_t offset);
/* Whether that is the outcome of the sweep's first `count` nonces. */
bool sweep_agrees(const struct sweep *sweep, struct session *session, uint32_t count,
                  uint64_t bound, const struct nadir_outcome *outcome);

#endif
