/* Turns a table into a module. A file includes this once, after
 *
 *   static const struct dag_table table = {...};
 *
 * and begins its nadir_module with DAG_ALGO. No include guard. */
#include "algos/dag/engine.h"
#include "algos/dag/light.h"

#ifndef DAG_TABLE
#define DAG_TABLE table
#endif

static bool module_hash(const struct nadir_work *work, uint64_t nonce,
                        struct nadir_digest *digest) {
    return dag_hash(&DAG_TABLE, work, nonce, digest);
}

static struct dag_epoch module_epoch_at(uint64_t height) {
    const uint64_t limit = DAG_TABLE.max_height;
    return dag_epoch_at(&DAG_TABLE, height < limit ? height : limit);
}

static uint32_t module_epoch_of_height(uint64_t height) { return module_epoch_at(height).number; }

static void module_seed_of_height(uint64_t height, uint8_t seed[NADIR_HASH_BYTES]) {
    dag_seed(module_epoch_at(height), seed);
}

static bool module_height_of_seed(const uint8_t seed[NADIR_HASH_BYTES], uint64_t *height) {
    return dag_height_of_seed(&DAG_TABLE, seed, height);
}

static const struct nadir_engine cpu_engine = {
    .size = sizeof(struct nadir_engine),
    .name = "scalar",
    .backend = NADIR_BACKEND_CPU,
    .recipe = &DAG_TABLE,
    .open = dag_cpu_open,
    .start = dag_cpu_start,
    .finish = dag_cpu_finish,
    .close = dag_cpu_close,
    .needs_preparing = dag_cpu_needs_preparing,
    .prepare = dag_cpu_prepare,
};

#ifdef NADIR_HAVE_CUDA
#include "algos/dag/cuda_engine.h"

static const struct nadir_engine cuda_engine = {
    .size = sizeof(struct nadir_engine),
    .name = "cuda",
    .backend = NADIR_BACKEND_CUDA,
    .recipe = &DAG_TABLE,
    .open = dag_cuda_open,
    .start = dag_cuda_start,
    .finish = dag_cuda_finish,
    .close = dag_cuda_close,
    .needs_preparing = dag_cuda_needs_preparing,
    .prepare = dag_cuda_prepare,
    .distrust = dag_cuda_distrust,
    .list_candidate = dag_cuda_list_candidate,
    .use_candidate = dag_cuda_use_candidate,
};

static const struct nadir_engine *const engines[] = {&cpu_engine, &cuda_engine};
#else
static const struct nadir_engine *const engines[] = {&cpu_engine};
#endif

#define DAG_ALGO                                                                                  \
    .size = sizeof(struct nadir_algo), .abi = NADIR_ABI, .hash = module_hash, .engines = engines, \
    .engine_count = sizeof engines / sizeof engines[0], .score_bits = 64,                         \
    .header_bytes = NADIR_HASH_BYTES + 8, .nonce_bytes = 8, .nonce_offset = NADIR_HASH_BYTES,     \
    .extra_bytes = NADIR_HASH_BYTES, .seed_of_height = module_seed_of_height,                     \
    .height_of_seed = module_height_of_seed, .epoch_of_height = module_epoch_of_height
