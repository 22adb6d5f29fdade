/* BLAKE2s of the header. */
#include "algos/hash/blake2s.h"
#include "algos/hash/words.h"
#include "miner.h"

struct job {
    struct blake2s_midstate midstate;
    uint32_t one; /* see v32_add */
};

#ifndef __CUDACC__
static void prepare(struct job *job, const struct nadir_work *work) {
    blake2s_prepare(&job->midstate, work->header);
    job->one = 1;
}
#endif

LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    v32 digests[BLAKE32_STREAMS][8];
    blake2s_finish(digests, &job->midstate, (uint32_t)first_nonce, job->one);
    LANES_UNROLL
    for (size_t stream = 0; stream < BLAKE32_STREAMS; stream++)
        v32_store(scores + stream * LANES32, digests[stream][7]);
}

#define KIT_TILE ((size_t)BLAKE32_STREAMS * LANES32)
#include "algos/kit/plain_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[HEADER_BYTES];
    header_with_nonce(header, work->header, nonce);
    blake2s256(header, sizeof header, digest->hash);
    return true;
}

/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "bc25f2db3263b8c0eef7188fc9fdf1d2da31add5d5b612a66bee8bd4cbfe6dbaad32e8f390fe7ada"
              "46147fd9999d52c79aa6aa0301c64270af3243e35a0a8ccb0ef19386560f01964c6ea5bdbfac17fd",
    .hash = "63c80c0be139ce2bb4e74b84dbbe1d2164c4744ba0ec1e20f2d11db4c1154e84",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "blake2s",
    .known_answer = &known_answer,
    .hash = hash,
};
#endif
