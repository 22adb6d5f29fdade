/* Keccak-256 of the header, padded as it was before SHA-3. */
#include "algos/hash/keccak.h"
#include "algos/kit/merkle.h"
#include "algos/modules/header64_job.h"

/* For "cuda-multiply". The count promises a gain, but 16 in another form lost 10% on an H200. */
enum { MULTIPLIED_ROTATIONS = 14 };

LANE_FN void score_nonces(const struct job *job, uint64_t first_nonce, uint32_t *scores,
                          bool multiply) {
    v64 state[KECCAK_WORDS];
    header64_load(state, &job->header, HEADER_NONCE_OFFSET, first_nonce);
    keccak_pad_words(state, HEADER64_WORDS, NADIR_HASH_BYTES, KECCAK_PADDING);
    keccak_rounds(state, multiply ? MULTIPLIED_ROTATIONS : 0);
    header64_store_scores(scores, state[3]);
}

#define KIT_TILE LANES64
#include "algos/kit/wide_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[HEADER_BYTES];
    header_with_nonce(header, work->header, nonce);
    keccak256(header, sizeof header, digest->hash);
    return true;
}

/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "807eb5a11cda25e4b8b8e8a60b728da47f2537560af308032555c54030e7fd7e312c7471ac1c1a51"
              "2524e05e8baeb33f93a74d05cfd301a4fbd2e2329fcba9df5a6581e0bf9f63486efba3ae8ad2c67b",
    .hash = "2be4ac6d7ab6adaa355dd17367c0fe276343a358ee67d28226961b4910c20a8c",
};

static const struct nadir_algo creativecoin = {
    KIT_ALGO,     .name = "keccakc",        .known_answer = &known_answer,
    .hash = hash, .difficulty_factor = 256,
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "keccak",
    .known_answer = &known_answer,
    .hash = hash,
    .difficulty_factor = 128,
    .other_difficulty_factors = (const double[]){256, 0}, /* NOMP's */
    .merkle_leaf = merkle_sha256_once,
    .next = &creativecoin,
};
#endif
