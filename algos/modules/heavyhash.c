/* Optical Bitcoin's proof of work: SHA3-256 of the header, a product with a matrix that the
 * previous block's hash selects, and SHA3-256 again. Kaspa's kHeavyHash is another function. */
#include "algos/hash/heavy_lanes.h"
#include "algos/hash/keccak.h"
#include "algos/hash/words.h"
#include "miner.h"

enum {
    PREVIOUS_BLOCK_OFFSET = 4,
    HEADER_WORDS = HEADER_BYTES / 8,
    DIGEST_WORDS = SHA3_256_BYTES / 8,
};

/* A byte for each entry would not fit a kernel argument, so on CUDA each block spreads the matrix
 * into shared memory. The CUDA job is prepared under KIT_DESCRIBE. */
struct job {
    uint64_t header[HEADER_WORDS]; /* with a nonce of zero */
#if defined(__CUDACC__) || defined(KIT_DESCRIBE)
    struct heavy_matrix matrix;
#else
    struct heavy_bytes matrix;
#endif
};

#ifdef __CUDACC__
static __shared__ struct heavy_bytes shared_matrix;

LANE_FN void fill_shared(const struct job *job) {
    heavy_spread(&shared_matrix, &job->matrix, threadIdx.x, blockDim.x);
}
#else
static void prepare(struct job *job, const struct nadir_work *work) {
    struct heavy_matrix matrix;
    heavy_matrix_generate(&matrix, work->header + PREVIOUS_BLOCK_OFFSET);
    header_with_nonce((uint8_t *)job->header, work->header, 0);
#ifdef KIT_DESCRIBE
    job->matrix = matrix;
#else
    heavy_spread(&job->matrix, &matrix, 0, 1);
#endif
}
#endif

LANE_FN void hash_header(const struct job *job, v32 nonces, v32 digest[2 * DIGEST_WORDS]) {
    v64 parts[DIGEST_WORDS][V64_PARTS];
    LANES_ROLLED
    for (int part = 0; part < V64_PARTS; part++) {
        v64 state[KECCAK_WORDS];
        LANES_UNROLL
        for (int i = 0; i < HEADER_WORDS; i++)
            state[i] = v64_splat(job->header[i]);
        state[HEADER_WORDS - 1] |= v64_from_halves(v32_splat(0), nonces, part);
        sha3_256_words(state, HEADER_WORDS);
        LANES_UNROLL
        for (int i = 0; i < DIGEST_WORDS; i++)
            parts[i][part] = state[i];
    }
    LANES_UNROLL
    for (int i = 0; i < 2 * DIGEST_WORDS; i++)
        digest[i] = v32_from_parts(parts[i / 2], i % 2);
}

/* The last 32 bits of the digest's own hash. */
LANE_FN v32 score_digest(const v32 digest[2 * DIGEST_WORDS]) {
    v64 parts[V64_PARTS];
    LANES_ROLLED
    for (int part = 0; part < V64_PARTS; part++) {
        v64 state[KECCAK_WORDS];
        LANES_UNROLL
        for (size_t i = 0; i < DIGEST_WORDS; i++)
            state[i] = v64_from_halves(digest[2 * i], digest[2 * i + 1], part);
        sha3_256_words(state, DIGEST_WORDS);
        parts[part] = state[DIGEST_WORDS - 1];
    }
    return v32_from_parts(parts, 1);
}

#ifndef KIT_DESCRIBE
LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    v32 digest[2 * DIGEST_WORDS];
    hash_header(job, v32_count_from((uint32_t)first_nonce), digest);
#ifdef __CUDACC__
    heavy_mix(digest, &shared_matrix);
#else
    heavy_mix(digest, &job->matrix);
#endif
    v32_store(scores, score_digest(digest));
}
#endif

#define KIT_VARIANTS "sse2 avx2 avx512 vnni neon"
#define KIT_CUDA_BLOCK_SETUP fill_shared
#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static unsigned row_times_digest(const struct heavy_matrix *matrix, int row,
                                 const uint8_t digest[SHA3_256_BYTES]) {
    unsigned sum = 0;
    for (int i = 0; i < SHA3_256_BYTES; i++)
        sum += heavy_matrix_entry(matrix, row, 2 * i) * (digest[i] >> 4) +
               heavy_matrix_entry(matrix, row, 2 * i + 1) * (digest[i] & 15);
    return sum >> HEAVY_DROPPED_BITS;
}

static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    struct heavy_matrix matrix;
    uint8_t header[HEADER_BYTES];
    uint8_t inner[SHA3_256_BYTES];
    uint8_t mixed[SHA3_256_BYTES];
    heavy_matrix_generate(&matrix, work->header + PREVIOUS_BLOCK_OFFSET);
    header_with_nonce(header, work->header, nonce);
    sha3_256(header, sizeof header, inner);
    for (int i = 0; i < SHA3_256_BYTES; i++)
        mixed[i] = (uint8_t)(inner[i] ^ (row_times_digest(&matrix, 2 * i, inner) << 4 |
                                         row_times_digest(&matrix, 2 * i + 1, inner)));
    sha3_256(mixed, sizeof mixed, digest->hash);
    return true;
}

static const struct nadir_known_answer optical_bitcoin_genesis = {
    .header = "010000000000000000000000000000000000000000000000000000000000000000000000f5febbad"
              "19864a6900b6ce84287511e6e746229ce6239ff3df7481654778a4c4d3e15d60ffff001c0747d042",
    .hash = "0000000000115c7a7e3ff65d77ee96de527953ca6e43e77246929741408f95c0",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "heavyhash",
    .known_answer = &optical_bitcoin_genesis,
    .hash = hash,
};
#endif
