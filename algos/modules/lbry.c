/* LBRY's proof of work: SHA-256d, SHA-512, RIPEMD-160 of each half, and SHA-256d of the two. */
#include "algos/hash/ripemd160.h"
#include "algos/hash/sha256_midstate.h"
#include "algos/hash/sha256_rolled.h"
#include "algos/hash/sha512.h"
#include "algos/hash/words.h"
#include "miner.h"

/* Bitcoin's header, with the root of the claim trie after the merkle root. */
enum { LBRY_HEADER_BYTES = 112, LBRY_NONCE_OFFSET = 108, NONCE_WORD = LBRY_NONCE_OFFSET % 64 / 4 };

struct job {
    struct sha256_midstate midstate;
    uint32_t one; /* see v32_add */
};

#ifndef __CUDACC__
static void prepare(struct job *job, const struct nadir_work *work) {
    sha256_prepare(&job->midstate, work->header, LBRY_HEADER_BYTES);
    job->one = 1;
}
#endif

/* Each step from here on replaces the first of 16 big-endian `words` with its digest. */
LANE_FN void hash_header(v32 words[16], const struct job *job, v32 nonces) {
#ifdef __CUDACC__
    sha256_finish(words, &job->midstate, NONCE_WORD, nonces, job->one);
#else
    v32 block[16];
    v32_splat_each(block, job->midstate.block, 16);
    block[NONCE_WORD] = v32_swap_bytes(nonces);
    sha256_splat_state(words, job->midstate.chain);
    sha256_compress_rolled(words, block, job->one);
#endif
}

LANE_FN void apply_sha256(v32 words[16], int count, uint32_t one) {
    v32 block[16];
    memcpy(block, words, count * sizeof *block);
    sha256_pad(block, count, 4 * count);
    sha256_splat_state(words, SHA256_IV);
    sha256_compress_rolled(words, block, one);
}

LANE_FN void apply_sha512(v32 words[16]) {
    v64 parts[8][V64_PARTS];
    LANES_UNROLL_ON_GPU
    for (int part = 0; part < V64_PARTS; part++) {
        v64 w[16];
        LANES_UNROLL
        for (size_t i = 0; i < 4; i++)
            w[i] = v64_from_halves(words[2 * i + 1], words[2 * i], part);
        sha512_words(w, 4, SHA512_IV, SHA512_ROUNDS, false);
        LANES_UNROLL
        for (int i = 0; i < 8; i++)
            parts[i][part] = w[i];
    }
    LANES_UNROLL
    for (int i = 0; i < 16; i++)
        words[i] = v32_from_parts(parts[i / 2], 1 - i % 2);
}

LANE_FN void apply_ripemd160_to_halves(v32 words[16], uint32_t one) {
    v32_swap_bytes_each(words, 16);
    ripemd160_of_32(words, words, one);
    ripemd160_of_32(words + RIPEMD160_WORDS, words + 8, one);
    v32_swap_bytes_each(words, 2 * RIPEMD160_WORDS);
}

LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    v32 words[16];
    hash_header(words, job, v32_count_from((uint32_t)first_nonce));
    apply_sha256(words, 8, job->one);
    apply_sha512(words);
    apply_ripemd160_to_halves(words, job->one);
    apply_sha256(words, 2 * RIPEMD160_WORDS, job->one);
    apply_sha256(words, 8, job->one);
    v32_store(scores, v32_swap_bytes(words[7]));
}

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static void sha256_twice(const uint8_t *message, size_t length, uint8_t *digest) {
    sha256(message, length, digest);
    sha256(digest, SHA256_DIGEST_BYTES, digest);
}

static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[LBRY_HEADER_BYTES], inner[SHA256_DIGEST_BYTES], halves[64];
    uint8_t joined[2 * RIPEMD160_DIGEST_BYTES];
    memcpy(header, work->header, LBRY_NONCE_OFFSET);
    store_le32(header + LBRY_NONCE_OFFSET, (uint32_t)nonce);
    sha256_twice(header, sizeof header, inner);
    sha512(inner, sizeof inner, halves);
    ripemd160(halves, 32, joined);
    ripemd160(halves + 32, 32, joined + RIPEMD160_DIGEST_BYTES);
    sha256_twice(joined, sizeof joined, digest->hash);
    return true;
}

/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "2fa9b1b375a78bc6bcef7ce9b7bd4fc5b49a7d82434bdaae927707f422e393705354d80d4d74f6dc"
              "0605d01e494651413b7f04b4c7f6b9b4d458fa384ac8db530b86fd4c380c6465eaec1931fc2fd004"
              "cb1c15bca943a0d64baf5b8bf5cd688de8bb2019bf73cc6b533f940f50cabce4",
    .hash = "df97441c6566e55cd5fbb3aa2f5ea34c40bf9ad9a3d15ef161fa5d3a6c1040a7",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "lbry",
    .known_answer = &known_answer,
    .hash = hash,
    .header_bytes = LBRY_HEADER_BYTES,
    .dialect = "lbry",
    .difficulty_factor = 256,
};
#endif
