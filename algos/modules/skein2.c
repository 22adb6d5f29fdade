/* The first half of Skein-512 twice over. */
#include "algos/hash/header64.h"
#include "algos/hash/skein.h"
#include "miner.h"

struct job {
    struct header64 header;
    uint64_t midstate[SKEIN_WORDS];
};

#ifndef __CUDACC__
static void prepare(struct job *job, const struct nadir_work *work) {
    header64_read(&job->header, work->header, HEADER_NONCE_OFFSET);
    skein512_midstate(job->midstate, work->header);
}
#endif

LANE_FN void score_nonces(const struct job *job, uint64_t first_nonce, uint32_t *scores,
                          bool multiply) {
    struct skein_state state;
    LANES_UNROLL
    for (size_t stream = 0; stream < SKEIN_STREAMS; stream++) {
        v64 header[HEADER64_WORDS];
        header64_load(header, &job->header, HEADER_NONCE_OFFSET, first_nonce + stream * LANES64);
        state.words[stream][0] = header[SKEIN_WORDS];
        state.words[stream][1] = header[SKEIN_WORDS + 1];
    }
    skein512_header(&state, job->midstate, multiply);
    skein_words(&state, SKEIN_WORDS, SKEIN512_IV, multiply);
    LANES_UNROLL
    for (size_t stream = 0; stream < SKEIN_STREAMS; stream++)
        header64_store_scores(scores + stream * LANES64, state.words[stream][3]);
}

#define KIT_TILE ((size_t)SKEIN_STREAMS * LANES64)
#include "algos/kit/wide_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[HEADER_BYTES];
    header_with_nonce(header, work->header, nonce);
    uint8_t inner[64], outer[64];
    skein512(header, sizeof header, inner);
    skein512(inner, sizeof inner, outer);
    memcpy(digest->hash, outer, NADIR_HASH_BYTES);
    return true;
}

/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "2af9ec7f9453baa596e5bd494f68e88bae838d192fada4eefcb1f227830d11739fe6063ad0ed3f61"
              "5d653867c302ef1a317127b700854fb554b14f6180cc58338c76206807e8e58b774db93f89346781",
    .hash = "301f6de69cb668574694873e9bbc593955303c4413dc196f921287c82989284c",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "skein2",
    .known_answer = &known_answer,
    .hash = hash,
};
#endif
