/* The search queue for other programs: its arguments are checked, and it keeps to its own context.
 */
#include "nadir_searcher.h"

#ifdef NADIR_HAVE_CUDA

#include <stdio.h>
#include <stdlib.h>

#include "search_queue.h"

struct nadir_searcher {
    struct nadir_search_queue queue;
    struct nadir_loaded_kernel kernel;
    const void *job; /* of the range that is being started */
    bool is_open, has_started[NADIR_SEARCH_SLOTS];
};

static enum nadir_status refuse(struct nadir_searcher *searcher, enum nadir_status status,
                                const char *reason) {
    snprintf(searcher->queue.gpu.error, sizeof searcher->queue.gpu.error, "%s", reason);
    return status;
}

static bool launch(void *context, const struct nadir_search_range *range, CUdeviceptr result) {
    struct nadir_searcher *searcher = context;
    return nadir_search_queue_launch(&searcher->queue, &searcher->kernel, range, result,
                                     &searcher->kernel.scratch, searcher->job);
}

/* Returns the context that was current. */
static CUcontext switch_context(const struct nadir_gpu *gpu, CUcontext context) {
    CUcontext before = NULL;
    gpu->cuCtxGetCurrent(&before);
    gpu->cuCtxSetCurrent(context);
    return before;
}

enum nadir_status nadir_searcher_open(struct nadir_searcher **opened, int device,
                                      const struct nadir_search_kernel *kernel) {
    if (!opened)
        return NADIR_ERROR_NULL;
    struct nadir_searcher *searcher = *opened = calloc(1, sizeof *searcher);
    if (!searcher)
        return NADIR_ERROR_RESOURCES;
    struct nadir_gpu *gpu = &searcher->queue.gpu;
    if (!kernel || !(kernel->image ? kernel->name : kernel->function))
        return refuse(searcher, NADIR_ERROR_NULL, "a kernel is an image and a name, or a function");
    if (kernel->block_threads == 0 || kernel->block_threads % 32 || kernel->block_threads > 1024)
        return refuse(searcher, NADIR_ERROR_PARAMETER, "a block has 1 to 32 whole warps");
    if (!nadir_gpu_load_driver(gpu))
        return NADIR_ERROR_NO_CUDA;
    if (!NADIR_GPU_CALL(gpu, cuDeviceGet, &gpu->device, device))
        return NADIR_ERROR_DEVICE;
    CUcontext callers = switch_context(gpu, NULL);
    searcher->is_open =
        nadir_search_queue_open(&searcher->queue, device, kernel->image) &&
        nadir_search_queue_load(&searcher->queue, gpu->module, kernel, &searcher->kernel);
    switch_context(gpu, callers);
    return searcher->is_open ? NADIR_OK : NADIR_ERROR_CUDA;
}

enum nadir_status nadir_searcher_start(struct nadir_searcher *searcher, unsigned slot,
                                       const struct nadir_search_range *range, const void *job) {
    if (!searcher || !searcher->is_open)
        return NADIR_ERROR_NULL;
    if (!range || !job)
        return refuse(searcher, NADIR_ERROR_NULL, "the range or the job is NULL");
    if (slot >= NADIR_SEARCH_SLOTS || range->count == 0 || range->count > NADIR_SEARCH_MAX_COUNT)
        return refuse(searcher, NADIR_ERROR_PARAMETER, "the slot is 0 or 1, and a count 1 to 2^31");
    const struct nadir_gpu *gpu = &searcher->queue.gpu;
    CUcontext callers = switch_context(gpu, gpu->context);
    searcher->job = job;
    searcher->has_started[slot] =
        nadir_search_queue_start(&searcher->queue, slot, range, launch, searcher);
    switch_context(gpu, callers);
    return searcher->has_started[slot] ? NADIR_OK : NADIR_ERROR_CUDA;
}

enum nadir_status nadir_searcher_wait(struct nadir_searcher *searcher, unsigned slot,
                                      const struct nadir_search_result **result) {
    if (!searcher || !searcher->is_open || !result)
        return NADIR_ERROR_NULL;
    if (slot >= NADIR_SEARCH_SLOTS || !searcher->has_started[slot])
        return refuse(searcher, NADIR_ERROR_PARAMETER, "the slot has not been started");
    const struct nadir_gpu *gpu = &searcher->queue.gpu;
    CUcontext callers = switch_context(gpu, gpu->context);
    *result = nadir_search_queue_wait(&searcher->queue, slot);
    switch_context(gpu, callers);
    return *result ? NADIR_OK : NADIR_ERROR_CUDA;
}

const char *nadir_searcher_error(const struct nadir_searcher *searcher) {
    return searcher ? searcher->queue.gpu.error : "out of memory";
}

void nadir_searcher_close(struct nadir_searcher *searcher) {
    if (searcher && searcher->queue.gpu.context) {
        const struct nadir_gpu *gpu = &searcher->queue.gpu;
        CUcontext callers = switch_context(gpu, gpu->context);
        nadir_search_queue_free(&searcher->queue, &searcher->kernel.scratch);
        nadir_search_queue_close(&searcher->queue);
        switch_context(gpu, callers);
    }
    free(searcher);
}

#else

enum nadir_status nadir_searcher_open(struct nadir_searcher **opened, int device,
                                      const struct nadir_search_kernel *kernel) {
    (void)device, (void)kernel;
    if (!opened)
        return NADIR_ERROR_NULL;
    *opened = NULL;
    return NADIR_ERROR_NO_CUDA;
}

enum nadir_status nadir_searcher_start(struct nadir_searcher *searcher, unsigned slot,
                                       const struct nadir_search_range *range, const void *job) {
    (void)searcher, (void)slot, (void)range, (void)job;
    return NADIR_ERROR_NO_CUDA;
}

enum nadir_status nadir_searcher_wait(struct nadir_searcher *searcher, unsigned slot,
                                      const struct nadir_search_result **result) {
    (void)searcher, (void)slot, (void)result;
    return NADIR_ERROR_NO_CUDA;
}

const char *nadir_searcher_error(const struct nadir_searcher *searcher) {
    (void)searcher;
    return "this build lacks CUDA";
}

void nadir_searcher_close(struct nadir_searcher *searcher) { (void)searcher; }

#endif
