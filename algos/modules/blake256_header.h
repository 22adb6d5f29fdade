/* For algos/kit/module.h: BLAKE-256 of a header, given BLAKE256_SEARCH_ROUNDS. A header of other
 * than 80 bytes needs BLAKE256_SEARCH_BYTES too. */
#include "algos/hash/blake256.h"
#include "algos/hash/words.h"
#include "miner.h"

#ifndef BLAKE256_SEARCH_BYTES
#define BLAKE256_SEARCH_BYTES HEADER_BYTES
#endif
enum { NONCE_OFFSET = BLAKE256_SEARCH_BYTES / 64 * 64 + 4 * BLAKE256_NONCE_WORD };

struct job {
    struct blake256_midstate midstate;
    uint32_t one; /* see v32_add */
};

#ifndef __CUDACC__
static void prepare(struct job *job, const struct nadir_work *work) {
    blake256_prepare(&job->midstate, BLAKE256_SEARCH_ROUNDS, work->header, BLAKE256_SEARCH_BYTES);
    job->one = 1;
}
#endif

LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    v32 digests[BLAKE32_STREAMS][8];
    blake256_finish(digests, &job->midstate, BLAKE256_SEARCH_ROUNDS, (uint32_t)first_nonce,
                    job->one);
    LANES_UNROLL
    for (size_t stream = 0; stream < BLAKE32_STREAMS; stream++)
        v32_store(scores + stream * LANES32, v32_swap_bytes(digests[stream][7]));
}
#define KIT_TILE ((size_t)BLAKE32_STREAMS * LANES32)

#ifdef KIT_DESCRIBE
static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[BLAKE256_SEARCH_BYTES];
    memcpy(header, work->header, sizeof header);
    store_le32(header + NONCE_OFFSET, (uint32_t)nonce);
    blake256_of_rounds(BLAKE256_SEARCH_ROUNDS, header, sizeof header, digest->hash);
    return true;
}
#endif
