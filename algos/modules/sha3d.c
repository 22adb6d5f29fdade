/* SHA3-256 twice over. */
#include "algos/hash/keccak.h"
#include "algos/modules/header64_job.h"

LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    v64 state[KECCAK_WORDS];
    header64_load(state, &job->header, HEADER_NONCE_OFFSET, first_nonce);
    sha3_256_words(state, HEADER64_WORDS);
    sha3_256_words(state, SHA3_256_BYTES / 8);
    header64_store_scores(scores, state[3]);
}

#define KIT_TILE LANES64
#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static void sha3_twice(const uint8_t *message, size_t length, uint8_t digest[NADIR_HASH_BYTES]) {
    sha3_256(message, length, digest);
    sha3_256(digest, SHA3_256_BYTES, digest);
}

static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[HEADER_BYTES];
    header_with_nonce(header, work->header, nonce);
    sha3_twice(header, sizeof header, digest->hash);
    return true;
}

/* From OpenSSL. */
static const struct nadir_known_answer known_answer = {
    .header = "d96bbbd0978fc54bd215aff07fd2e0efff308ea948018cf83f48540a9de41d9e881c84aa7187eef7"
              "32b22f06a27a711333fc10254fa591148ebba36d891480ce66c081abddbec9fad4dc0469b9105ea2",
    .hash = "b23089f21687c046fbb7ed601ec517006e50c6073599a659d103272df8852966",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,     .name = "sha3d",           .known_answer = &known_answer,
    .hash = hash, .merkle_leaf = sha3_twice,
};
#endif
