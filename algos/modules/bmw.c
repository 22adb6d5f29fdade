/* BMW-256 of the header. */
#define BMW_BITS 256
#include "algos/hash/bmw.h"
#include "algos/hash/words.h"
#include "miner.h"

enum { BLOCK_BYTES = 64, NONCE_WORD = (HEADER_NONCE_OFFSET - BLOCK_BYTES) / 4 };

struct job {
    uint32_t midstate[16];
    uint32_t tail[NONCE_WORD];
};

#ifndef __CUDACC__
static void prepare(struct job *job, const struct nadir_work *work) {
    bmw256_midstate(job->midstate, work->header);
    memcpy(job->tail, work->header + BLOCK_BYTES, sizeof job->tail);
}
#endif

LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    v32 state[16], words[16];
    LANES_UNROLL
    for (int i = 0; i < 16; i++)
        state[i] = v32_splat(job->midstate[i]);
    LANES_UNROLL
    for (int i = 0; i < NONCE_WORD; i++)
        words[i] = v32_splat(job->tail[i]);
    words[NONCE_WORD] = v32_count_from((uint32_t)first_nonce);
    bmw_finish(state, words, NONCE_WORD + 1, HEADER_BYTES, false);
    v32_store(scores, words[7]);
}

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[HEADER_BYTES];
    header_with_nonce(header, work->header, nonce);
    bmw256(header, sizeof header, digest->hash);
    return true;
}

/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "e2983e47c1542248716a4dfc69616a54bdd664ee2d6be4e88e9a98a5777b969342632996ef3f2803"
              "6efedd74f2aa56a3a2645058da8ca9a6c5e946a6b42ae62301b7c03e3033becb1530368d9967f89d",
    .hash = "24e93892d418ae7d4a2a6c39b8a060adb0aa9011996f141629b8fce3d4920e59",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "bmw",
    .known_answer = &known_answer,
    .hash = hash,
};
#endif
