/* For algos/kit/module.h: SHA-256 applied SHA256_TIMES times to a header. */
#include "algos/hash/sha256_midstate.h"
#include "algos/hash/words.h"
#include "miner.h"

struct job {
    struct sha256_midstate midstate;
    uint32_t one; /* see v32_add */
};

#ifndef __CUDACC__
static void prepare(struct job *job, const struct nadir_work *work) {
    sha256_prepare(&job->midstate, work->header, HEADER_BYTES);
    job->one = 1;
}
#endif

/* The score is the digest's last word, which is known three rounds before the end. */
#ifdef KIT_SHA
#include "algos/hash/sha256_native.h"
#define KIT_TILE SHA256_STREAMS

LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    const uint32_t *tail = job->midstate.block;
    v32 blocks[SHA256_STREAMS][4];
    LANES_UNROLL
    for (uint32_t stream = 0; stream < SHA256_STREAMS; stream++) {
        const uint32_t nonce = __builtin_bswap32((uint32_t)first_nonce + stream);
        blocks[stream][0] = (v32){tail[0], tail[1], tail[2], nonce};
        blocks[stream][1] = (v32){SHA256_END_MARK, 0, 0, 0};
        blocks[stream][2] = v32_splat(0);
        blocks[stream][3] = (v32){0, 0, 0, 8 * HEADER_BYTES};
    }
    sha256_compress_streams(job->midstate.chain, blocks, &(v32){tail[0], tail[1]});
    LANES_UNROLL
    for (int done = 1; done < SHA256_TIMES; done++) {
        LANES_UNROLL
        for (int stream = 0; stream < SHA256_STREAMS; stream++) {
            blocks[stream][2] = (v32){SHA256_END_MARK, 0, 0, 0};
            blocks[stream][3] = (v32){0, 0, 0, 8 * SHA256_DIGEST_BYTES};
        }
        sha256_compress_streams(SHA256_IV, blocks, NULL);
    }
    LANES_UNROLL
    for (int stream = 0; stream < SHA256_STREAMS; stream++)
        scores[stream] = __builtin_bswap32(blocks[stream][1][3]);
}
#else
LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    v32 block[16], digest[8];
    sha256_finish(digest, &job->midstate, 3, v32_count_from((uint32_t)first_nonce), job->one);

    LANES_UNROLL_ON_GPU
    for (int done = 1; done < SHA256_TIMES; done++) {
        LANES_UNROLL
        for (int i = 0; i < 8; i++)
            block[i] = digest[i];
        sha256_pad(block, 8, SHA256_DIGEST_BYTES);
        sha256_splat_state(digest, SHA256_IV);
        sha256_compress(digest, block, job->one);
    }
    v32_store(scores, v32_swap_bytes(digest[7]));
}
#endif

#ifdef KIT_DESCRIBE
static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[HEADER_BYTES];
    header_with_nonce(header, work->header, nonce);
    sha256(header, sizeof header, digest->hash);
    for (int done = 1; done < SHA256_TIMES; done++)
        sha256(digest->hash, SHA256_DIGEST_BYTES, digest->hash);
    return true;
}
#endif
