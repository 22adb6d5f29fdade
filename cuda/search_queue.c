#include "search_queue.h"

#include <stdio.h>
#include <string.h>

/* The workspace holds the counters, then the partials, aligned. */
enum { COUNTER_BYTES = NADIR_SEARCH_PARTIAL_BYTES };

/* Too little of it is no fault, and wrappers restart a miner that logs a "Cuda error". */
static bool reserve_shared_memory(struct nadir_gpu *gpu, CUfunction function, unsigned bytes) {
    const CUresult status = gpu->cuFuncSetAttribute(
        function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)bytes);
    if (status != CUDA_ERROR_INVALID_VALUE)
        return nadir_gpu_check(gpu, "cuFuncSetAttribute", status);
    snprintf(gpu->error, sizeof gpu->error,
             "this card has too little shared memory for another %u KiB a block", bytes >> 10);
    return false;
}

bool nadir_search_size_grid(struct nadir_gpu *gpu, CUfunction function,
                            const struct nadir_search_kernel *kernel, unsigned *blocks) {
    int sms = 0;
    int per_sm = 0;
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    if (!reserve_shared_memory(gpu, function, kernel->shared_bytes) ||
        !NADIR_GPU_CALL(gpu, cuOccupancyMaxActiveBlocksPerMultiprocessor, &per_sm, function,
                        (int)kernel->block_threads, kernel->shared_bytes) ||
        !NADIR_GPU_CALL(gpu, cuDeviceGetAttribute, &sms, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                        gpu->device) ||
        !NADIR_GPU_CALL(gpu, cuMemGetInfo, &free_bytes, &total_bytes))
        return false;
    if (per_sm == 0) {
        snprintf(gpu->error, sizeof gpu->error, "a block of %u threads does not fit this card",
                 kernel->block_threads);
        return false;
    }
    if (kernel->max_blocks_per_sm && (unsigned)per_sm > kernel->max_blocks_per_sm)
        per_sm = (int)kernel->max_blocks_per_sm;
    *blocks = (unsigned)(sms * per_sm);

    const size_t usable = free_bytes - free_bytes / 8; /* a desktop may need the rest */
    const size_t block_bytes = kernel->scratch_bytes * kernel->block_threads;
    if (block_bytes > usable) {
        snprintf(gpu->error, sizeof gpu->error, "needs %zu MiB of memory, and %zu MiB is usable",
                 block_bytes >> 20, usable >> 20);
        return false;
    }
    if (block_bytes * *blocks > usable)
        *blocks = (unsigned)(usable / block_bytes);
    return true;
}

static bool allocate(struct nadir_search_queue *queue) {
    struct nadir_gpu *gpu = &queue->gpu;
    const size_t partials = (size_t)queue->blocks * NADIR_SEARCH_PARTIAL_BYTES;
    const size_t scratch =
        queue->kernel.scratch_bytes * queue->kernel.block_threads * queue->blocks;
    for (unsigned slot = 0; slot < NADIR_SEARCH_SLOTS; slot++)
        if (!NADIR_GPU_CALL(gpu, cuEventCreate, &queue->done[slot],
                            CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING))
            return false;
    return NADIR_GPU_CALL(gpu, cuMemAlloc, &queue->workspace, COUNTER_BYTES + partials) &&
           NADIR_GPU_CALL(gpu, cuMemsetD8Async, queue->workspace, 0, COUNTER_BYTES, gpu->stream) &&
           (scratch == 0 || NADIR_GPU_CALL(gpu, cuMemAlloc, &queue->scratch, scratch)) &&
           NADIR_GPU_CALL(gpu, cuMemHostAlloc, (void **)&queue->results,
                          NADIR_SEARCH_SLOTS * sizeof *queue->results, CU_MEMHOSTALLOC_DEVICEMAP) &&
           NADIR_GPU_CALL(gpu, cuMemHostGetDevicePointer, &queue->mapped_results, queue->results,
                          0);
}

bool nadir_search_queue_open(struct nadir_search_queue *queue, int ordinal,
                             const struct nadir_search_kernel *kernel) {
    memset(queue, 0, sizeof *queue);
    queue->kernel = *kernel;
    struct nadir_gpu *gpu = &queue->gpu;
    queue->function = kernel->function;
    return nadir_gpu_open(gpu, ordinal, kernel->image) &&
           (!kernel->image || NADIR_GPU_CALL(gpu, cuModuleGetFunction, &queue->function,
                                             gpu->module, kernel->name)) &&
           nadir_search_size_grid(gpu, queue->function, kernel, &queue->blocks) && allocate(queue);
}

bool nadir_search_queue_start(struct nadir_search_queue *queue, unsigned slot,
                              const struct nadir_search_range *range, const void *job) {
    struct nadir_gpu *gpu = &queue->gpu;
    /* One stream runs the slots in turn, so they can share the workspace and the scratch. */
    struct nadir_search_memory memory = {
        .result = queue->mapped_results + slot * sizeof *queue->results,
        .counters = queue->workspace,
        .partials = queue->workspace + COUNTER_BYTES,
    };
    void *arguments[] = {(void *)range, &memory, &queue->scratch, (void *)job};
    const unsigned threads = queue->kernel.block_threads;
    const unsigned needed = (range->count - 1) / threads + 1;
    const unsigned blocks = needed < queue->blocks ? needed : queue->blocks;
    return NADIR_GPU_CALL(gpu, cuLaunchKernel, queue->function, blocks, 1, 1, threads, 1, 1,
                          queue->kernel.shared_bytes, gpu->stream, arguments, NULL) &&
           NADIR_GPU_CALL(gpu, cuEventRecord, queue->done[slot], gpu->stream);
}

const struct nadir_search_result *nadir_search_queue_wait(struct nadir_search_queue *queue,
                                                          unsigned slot) {
    const bool done = NADIR_GPU_CALL(&queue->gpu, cuEventSynchronize, queue->done[slot]);
    return done ? &queue->results[slot] : NULL;
}

void nadir_search_queue_close(struct nadir_search_queue *queue) {
    struct nadir_gpu *gpu = &queue->gpu;
    if (gpu->stream)
        gpu->cuStreamSynchronize(gpu->stream);
    for (unsigned slot = 0; slot < NADIR_SEARCH_SLOTS; slot++)
        if (queue->done[slot])
            gpu->cuEventDestroy(queue->done[slot]);
    if (queue->results)
        gpu->cuMemFreeHost(queue->results);
    if (queue->scratch)
        gpu->cuMemFree(queue->scratch);
    if (queue->workspace)
        gpu->cuMemFree(queue->workspace);
    nadir_gpu_close(gpu);
}
