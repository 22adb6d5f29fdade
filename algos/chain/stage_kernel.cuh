// A stage's kernels, for stage_module.h. Each is a nonce search whose score is a word of the
// digest, so whichever stage comes last is fused with the reduction; the others' results go unread.
#include "cuda/search.cuh"

template <stage_form FORM, bool MULTIPLY>
__device__ __forceinline__ void stage_run(nadir_search_range range,
                                          const nadir_search_memory &memory,
                                          const stage_launch &launch, const stage_job &job) {
#ifdef KIT_CUDA_BLOCK_SETUP
    KIT_CUDA_BLOCK_SETUP(&job);
    __syncthreads();
#endif
    const auto *list = FORM == STAGE_OF_MESSAGES ? (const uint32_t *)launch.list : nullptr;
    if (list)
        range.count = list[0];
    const size_t thread = size_t(blockIdx.x) * KIT_CUDA_BLOCK_THREADS + threadIdx.x;
    char *scratch = (char *)launch.scratch + thread * (KIT_CUDA_SCRATCH_BYTES);

    nadir::search<KIT_CUDA_BLOCK_THREADS>(range, memory, [&](uint64_t nonce) {
        const auto offset = uint32_t(nonce - range.first_nonce);
        const bool inside = offset < range.count;
        const uint32_t number = !inside ? 0 : list ? list[1 + offset] : offset;
        uint4 *slot = (uint4 *)launch.slots + number;

        struct tile tile = stage_new_tile(FORM, &job, scratch);
        tile.multiply = MULTIPLY;
        tile.first_nonce = uint32_t(nonce);
        uint32_t words[STAGE_SLOT_BYTES / 4];
        tile.words = words;
#pragma unroll
        for (int i = 0; FORM != STAGE_OF_HEADERS && 4 * i < STAGE_MESSAGE_BYTES; i += 4) {
            const uint4 quad = slot[i / 4 * launch.capacity];
            words[i] = quad.x, words[i + 1] = quad.y, words[i + 2] = quad.z, words[i + 3] = quad.w;
        }
        hash_tile(&tile);
#pragma unroll
        for (int i = STAGE_DIGEST_BYTES / 4; i < STAGE_SLOT_BYTES / 4; i++)
            words[i] = 0;
#pragma unroll
        for (unsigned i = 0; FORM != STAGE_OF_LAST_MESSAGES && 4 * i < STAGE_SLOT_BYTES; i += 4)
            if (inside && 4 * i < launch.stored_bytes)
                slot[i / 4 * launch.capacity] = {words[i], words[i + 1], words[i + 2],
                                                 words[i + 3]};
        return words[STAGE_SCORE_WORD];
    });
}

#define STAGE_DEFINE_KERNEL(name, form, multiply)                                                 \
    extern "C" __global__ void __launch_bounds__(KIT_CUDA_BLOCK_THREADS, STAGE_MIN_BLOCKS_PER_SM) \
        KIT_PASTE(STAGE_NAME, name)(const nadir_search_range range,                               \
                                    const nadir_search_memory memory, const stage_launch launch,  \
                                    const stage_job job) {                                        \
        stage_run<form, multiply>(range, memory, launch, job);                                    \
    }
#if STAGE_CAN_MULTIPLY
#define STAGE_DEFINE_KERNELS(name, form) \
    STAGE_DEFINE_KERNEL(name, form, false) STAGE_DEFINE_KERNEL(name##_multiply, form, true)
#else
#define STAGE_DEFINE_KERNELS(name, form) STAGE_DEFINE_KERNEL(name, form, false)
#endif
#if STAGE_HEADER_BYTES
STAGE_DEFINE_KERNELS(_of_headers, STAGE_OF_HEADERS)
#endif
#if STAGE_MESSAGE_BYTES
STAGE_DEFINE_KERNELS(_of_messages, STAGE_OF_MESSAGES)
#endif
#if STAGE_TRIMS_LAST
STAGE_DEFINE_KERNELS(_of_last_messages, STAGE_OF_LAST_MESSAGES)
#endif
