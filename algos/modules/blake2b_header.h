/* For algos/kit/module.h: BLAKE2b-256 of a header, given JOB_NONCE_OFFSET if it is not 76, and
 * BLAKE2B_HIGH_BYTE_FIRST, which is 1 if the digest starts with the hash's most significant byte.
 */
#include "algos/hash/blake2b.h"
#include "algos/modules/header64_job.h"

LANE_FN void score_nonces(const struct job *job, uint64_t first_nonce, uint32_t *scores,
                          bool multiply) {
    v64 headers[BLAKE2B_STREAMS][16], digests[BLAKE2B_STREAMS][8];
    LANES_UNROLL
    for (size_t stream = 0; stream < BLAKE2B_STREAMS; stream++)
        header64_load(headers[stream], &job->header, JOB_NONCE_OFFSET,
                      first_nonce + stream * LANES64);
    blake2b256_words(digests, headers, HEADER64_WORDS, multiply);
    LANES_UNROLL
    for (size_t stream = 0; stream < BLAKE2B_STREAMS; stream++)
        header64_store_scores(scores + stream * LANES64, BLAKE2B_HIGH_BYTE_FIRST
                                                             ? v64_swap_bytes(digests[stream][0])
                                                             : digests[stream][3]);
}

#define KIT_TILE ((size_t)BLAKE2B_STREAMS * LANES64)
#include "algos/kit/wide_adds.h"

#ifdef KIT_DESCRIBE
static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[HEADER_BYTES], bytes[NADIR_HASH_BYTES];
    memcpy(header, work->header, sizeof header);
    store_le32(header + JOB_NONCE_OFFSET, (uint32_t)nonce);
    blake2b256(header, sizeof header, bytes);
    for (size_t i = 0; i < NADIR_HASH_BYTES; i++)
        digest->hash[i] = bytes[BLAKE2B_HIGH_BYTE_FIRST ? NADIR_HASH_BYTES - 1 - i : i];
    return true;
}
#endif
