/* GOSTcoin's proof of work: Streebog-256 of the Streebog-512 of the header. Streebog starts at a
 * message's end, where the nonce is, so there is no midstate. */
#include "algos/hash/streebog_lanes.h"
#include "algos/hash/warp_table.h"
#include "algos/hash/words.h"
#include "miner.h"

enum { HEAD_BYTES = HEADER_BYTES - STREEBOG_BLOCK_BYTES };

struct job {
    uint64_t tail[STREEBOG_WORDS]; /* the header's last 64 bytes; the nonce is the low 32 bits */
    struct streebog_plan plans[2]; /* of the inner hash, and of the outer one */
};

#ifndef __CUDACC__
static void prepare(struct job *job, const struct nadir_work *work) {
    streebog_load_block(job->tail, work->header + HEAD_BYTES);
    streebog_make_plan(&job->plans[0], work->header, HEAD_BYTES, STREEBOG512_BYTES);
    streebog_make_plan(&job->plans[1], NULL, 0, STREEBOG256_BYTES);
}
#endif

LANE_FN void score_tile(const struct job *job, void *scratch, uint64_t first_nonce,
                        uint32_t *scores) {
    (void)scratch;
    uint32_t nonces[(STREEBOG_LANES + LANES32 - 1) / LANES32 * LANES32];
    for (uint32_t lane = 0; lane < STREEBOG_LANES; lane += LANES32)
        v32_store(nonces + lane, v32_swap_bytes(v32_count_from((uint32_t)first_nonce + lane)));

    struct streebog_block value;
    streebog_splat(&value, job->tail);
    streebog_decode(&value);
    streebog_set_low32(&value, nonces);
    streebog_encode(&value);
    LANES_ROLLED
    for (int pass = 0; pass < 2; pass++)
        streebog_hash(&value, &job->plans[pass], pass == 1);
    streebog_decode(&value);
    streebog_get_top32(&value, scores);
}

#define KIT_VARIANTS "avx2 avx512 gfni neon"
#define KIT_TILE STREEBOG_LANES
#define KIT_CUDA_BLOCK_THREADS 384 /* the most that leaves a thread the registers it needs */
#define KIT_CUDA_SHARED_BYTES WARP_TABLE_BYTES
#define KIT_CUDA_BLOCK_SETUP(job) streebog_fill_shared()
#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static void double_streebog(const uint8_t *message, size_t length, uint8_t out[NADIR_HASH_BYTES]) {
    uint8_t inner[STREEBOG512_BYTES];
    streebog(message, length, inner, sizeof inner);
    streebog(inner, sizeof inner, out, STREEBOG256_BYTES);
}

static bool hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    uint8_t header[HEADER_BYTES];
    uint8_t high_first[NADIR_HASH_BYTES];
    header_with_nonce(header, work->header, nonce);
    double_streebog(header, sizeof header, high_first);
    for (size_t i = 0; i < NADIR_HASH_BYTES; i++)
        digest->hash[i] = high_first[NADIR_HASH_BYTES - 1 - i];
    return true;
}

/* The GOSTcoin chain pairs each left child with itself, so only the number of branches counts. */
static void pair_with_itself(uint8_t root[NADIR_HASH_BYTES],
                             const uint8_t branch[NADIR_HASH_BYTES]) {
    (void)branch;
    uint8_t pair[2 * NADIR_HASH_BYTES];
    memcpy(pair, root, NADIR_HASH_BYTES);
    memcpy(pair + NADIR_HASH_BYTES, root, NADIR_HASH_BYTES);
    double_streebog(pair, sizeof pair, root);
}

static const struct nadir_known_answer gostcoin_genesis = {
    .header = "010000000000000000000000000000000000000000000000000000000000000000000000584d9f7b"
              "54681da8c1fd49c81bfdc480c44b8cc469b8b51852ba501621e5f11c453ee158f0ff0f1edbdddb1e",
    .hash = "00000dd00df9728558f339d2e034e2c862329d509018b56d699aec5b6fa6ba1f",
};

static const struct nadir_algo gostcoin = {
    KIT_ALGO,
    .name = "gostcoin",
    .known_answer = &gostcoin_genesis,
    .hash = hash,
    .merkle_leaf = double_streebog,
    .merkle_step = pair_with_itself,
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "gostd",
    .aliases = (const char *const[]){"gost", NULL},
    .known_answer = &gostcoin_genesis,
    .hash = hash,
    .next = &gostcoin,
};
#endif
