/* The first half of BMW-512 of the header. */
#define BMW_BITS 512
#include "algos/hash/bmw.h"
#include "algos/modules/header64_job.h"

LANE_FN void score_nonces(const struct job *job, uint64_t first_nonce, uint32_t *scores,
                          bool multiply) {
    v64 words[16];
    header64_load(words, &job->header, HEADER_NONCE_OFFSET, first_nonce);
    bmw_words(words, HEADER64_WORDS, multiply);
    header64_store_scores(scores, words[3]);
}

#define KIT_TILE LANES64
#include "algos/kit/wide_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[HEADER_BYTES];
    header_with_nonce(header, work->header, nonce);
    uint8_t whole[64];
    bmw512(header, sizeof header, whole);
    memcpy(digest->hash, whole, NADIR_HASH_BYTES);
    return true;
}

/* From cpuminer-opt 26.1. */
static const struct nadir_known_answer known_answer = {
    .header = "92bd227c8decf28c76b4d2badcef13bc652d38212251e334e2cb721f9c30170260ca55973d82da46"
              "165cb42a4b7478a94f990e1b21847b4e63bbbd59d259f5484fac1a816fbed1e0a4201eeb4c5b4e7d",
    .hash = "4b683c5184a64483ba5df8c7b540d78b5c91f35a5a6d8ac554913952a165e3da",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,     .name = "bmw512",         .known_answer = &known_answer,
    .hash = hash, .difficulty_factor = 256,
};
#endif
