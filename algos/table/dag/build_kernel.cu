// Computes dataset items from the light cache. Each thread does both Keccaks of one item, and in
// between four lanes gather the parents of their four items together.
#include "algos/table/dag/gather.cuh"
#include "algos/table/dag/kernels.h"

using namespace nadir::dag;

constexpr unsigned LANES = DAG_ITEM_BYTES / sizeof(uint4);

extern "C" __global__ void __launch_bounds__(DAG_BUILD_BLOCK_THREADS)
    dag_build(const dag_build_job job) {
    __shared__ Item items[DAG_BUILD_BLOCK_THREADS];
    const auto *cache = reinterpret_cast<const Item *>(job.cache);
    const auto *list = reinterpret_cast<const uint32_t *>(job.list);

    // Threads past the end repeat the last item, because their group needs their lanes.
    const uint32_t thread = blockIdx.x * DAG_BUILD_BLOCK_THREADS + threadIdx.x;
    const uint32_t place = min(thread, job.count - 1);
    const uint32_t number = list ? list[place] : job.first + place;

    uint64_t state[KECCAK_WORDS];
    load_message(state, cache[reduce_modulo(number, job.cache_items)]);
    state[0] ^= number;
    hash_words(state, DAG_ITEM_BYTES / 8, KECCAK_512_RATE_WORDS);
    store_digest(items[threadIdx.x], state);
    __syncwarp();

    const unsigned lane = threadIdx.x % LANES;
    Item *group = &items[threadIdx.x - lane];
    uint4 mixes[LANES];
    uint32_t numbers[LANES];
#pragma unroll
    for (unsigned i = 0; i < LANES; i++) {
        mixes[i] = group[i].quarters[lane];
        numbers[i] = __shfl_sync(WHOLE_WARP, number, i, LANES);
    }
    gather<LANES>(mixes, numbers, job.cache, job.cache_items, job.parents);
#pragma unroll
    for (unsigned i = 0; i < LANES; i++)
        group[i].quarters[lane] = mixes[i];
    __syncwarp();

    load_message(state, items[threadIdx.x]);
    hash_words(state, DAG_ITEM_BYTES / 8, KECCAK_512_RATE_WORDS);
    if (thread < job.count)
        store_digest(reinterpret_cast<Item *>(job.dataset)[number], state);
}
