/* Before module.h, for a job with a `one` (see v32_add): offers the candidate "cuda-plain", in
 * which the compiler sees that it is 1 and chooses the pipe of each addition itself. */
#ifdef __CUDACC__
LANE_FN void score_with_plain_adds(const struct job *job, void *scratch, uint64_t first_nonce,
                                   uint32_t *scores) {
    struct job plain = *job;
    plain.one = 1;
    score_tile(&plain, scratch, first_nonce, scores);
}
#endif

#define KIT_CUDA_CANDIDATES(X) \
    KIT_CANDIDATE(X, plain, score_with_plain_adds, KIT_CUDA_BLOCK_THREADS)
