/* Before module.h, in place of score_tile, for a file that has
 *
 *   LANE_FN void score_nonces(const struct job *job, uint64_t first_nonce, uint32_t *scores,
 *                             bool multiply);
 *
 * Offers the candidate "cuda-multiply", in which `multiply` is true: it moves 64-bit additions or
 * rotations to the multiply-add pipe (see v64_add). */
LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    score_nonces(job, first_nonce, scores, false);
}

#ifdef __CUDACC__
LANE_FN void score_by_multiply(const struct job *job, void *, uint64_t first_nonce,
                               uint32_t *scores) {
    score_nonces(job, first_nonce, scores, true);
}
#endif

#define KIT_CUDA_CANDIDATES(X) KIT_CANDIDATE(X, multiply, score_by_multiply, KIT_CUDA_BLOCK_THREADS)
