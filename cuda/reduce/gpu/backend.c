/* The CUDA back end: checks that the GPU can reach the arrays, shapes a grid, and launches. */
#include "../backend.h"

#ifdef NADIR_HAVE_CUDA

#include <stdlib.h>

#include "workspaces.h"

#define DECLARE_IMAGE(combiner, image) extern const unsigned long long nadir_impl_##image##_image[];
EACH_IMAGE(DECLARE_IMAGE)
DECLARE_IMAGE(, prepare)

enum { COMBINER_COUNT = LOG_SUM + 1, MAX_GRID_WIDTH = INT32_MAX, MAX_GRID_ROWS = UINT16_MAX };

struct gpu_reducer {
    struct nadir_reducer base;
    struct nadir_gpu gpu; /* its module has the kernel that prepares */
    CUstream stream;
    CUmodule modules[COMBINER_COUNT];
    CUfunction prepare, rows[COMBINER_COUNT], columns[COMBINER_COUNT];
    int multiprocessors;
    struct workspaces workspaces;
    volatile int *fault; /* mapped: a status that a kernel has for nadir_reducer_wait */
    CUdeviceptr fault_address;
};

static enum nadir_status status_of(struct gpu_reducer *reducer, const char *call, CUresult result) {
    if (nadir_gpu_check(&reducer->gpu, call, result))
        return NADIR_OK;
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        return NADIR_ERROR_DEVICE;
    return result == CUDA_ERROR_OUT_OF_MEMORY ? NADIR_ERROR_RESOURCES : NADIR_ERROR_CUDA;
}

#define CALL(reducer, call, ...) status_of(reducer, #call, (reducer)->gpu.call(__VA_ARGS__))

static bool can_reach(struct nadir_gpu *gpu, CUdeviceptr address) {
    CUdeviceptr on_device = 0;
    return gpu->cuPointerGetAttribute(&on_device, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address) ==
               CUDA_SUCCESS &&
           on_device == address;
}

/* Asks about both ends of each array. One element is within one allocation. */
static bool can_reach_arrays(struct nadir_gpu *gpu, const struct task *task) {
    for (const struct bounds *array = task->bounds; array < task->bounds + ARRAY_COUNT; array++)
        if (array->end > array->first &&
            (!can_reach(gpu, array->first) ||
             ((array->first ^ (array->end - 1)) >= 8 && !can_reach(gpu, array->end - 1))))
            return false;
    return true;
}

static enum nadir_status launch(struct gpu_reducer *reducer, CUfunction kernel, int64_t blocks,
                                unsigned threads, CUstream stream, void *arguments) {
    const int64_t rows = divide_up(blocks, MAX_GRID_WIDTH);
    return CALL(reducer, cuLaunchKernel, kernel, (unsigned)divide_up(blocks, rows), (unsigned)rows,
                1, threads, 1, 1, 0, stream, &arguments, NULL);
}

static enum nadir_status launch_task(struct gpu_reducer *reducer, const struct task *task) {
    if (!can_reach_arrays(&reducer->gpu, task))
        return NADIR_ERROR_HOST_POINTER;
    if (task->overlaps)
        return NADIR_ERROR_OVERLAP;
    struct preparation preparation;
    const struct grid grid = nadir_impl_shape_grid(task, reducer->multiprocessors, &preparation);
    if (grid.blocks / MAX_GRID_WIDTH >= MAX_GRID_ROWS)
        return NADIR_ERROR_OVERFLOW;
    struct arguments *arguments = &preparation.arguments;
    const bool has_far_axes = task->plan.rank > NEAR_AXES;
    const bool prepares = has_far_axes || task->plan.offsets;
    CUstream stream = task->stream ? task->stream : reducer->stream;
    struct loan loan;
    TRY(status_of(
        reducer, "finding a workspace",
        nadir_impl_borrow_workspace(&reducer->workspaces, stream, &grid, prepares, &loan)));
    arguments->launch.partials = loan.workspace.partials;
    arguments->launch.tickets = loan.workspace.tickets;
    arguments->launch.fault = reducer->fault_address;
    arguments->launch.segments.firsts = loan.workspace.firsts;
    arguments->launch.segments.verdict = loan.workspace.verdict;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers */
    arguments->plan.far_axes = has_far_axes ? (const struct axis *)loan.workspace.axes : NULL;

    enum nadir_status status = NADIR_OK;
    if (prepares)
        status = launch(reducer, reducer->prepare,
                        smaller(arguments->launch.segments.count / PREPARE_THREADS + 1, 1024),
                        PREPARE_THREADS, stream, &preparation);
    if (status == NADIR_OK)
        status = launch(
            reducer, (grid.of_columns ? reducer->columns : reducer->rows)[arguments->plan.combiner],
            grid.blocks, grid.of_columns ? COLUMN_THREADS : ROW_THREADS, stream, arguments);
    const CUresult returned = nadir_impl_return_workspace(&reducer->workspaces, &loan);
    return status ? status : status_of(reducer, "cuEventRecord", returned);
}

typedef enum nadir_status gpu_step(struct gpu_reducer *reducer, const struct task *task);

/* Takes a step with the reducer's context current, and puts the caller's back. */
static enum nadir_status in_context(struct nadir_reducer *base, gpu_step *step,
                                    const struct task *task) {
    struct gpu_reducer *reducer = (struct gpu_reducer *)base;
    struct nadir_gpu *gpu = &reducer->gpu;
    CUcontext current = NULL;
    if (gpu->cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == gpu->context)
        return step(reducer, task);
    if (!NADIR_GPU_CALL(gpu, cuCtxPushCurrent, gpu->context))
        return NADIR_ERROR_CUDA;
    const enum nadir_status status = step(reducer, task);
    gpu->cuCtxPopCurrent(&current);
    return status;
}

static enum nadir_status synchronise(struct gpu_reducer *reducer, const struct task *unused) {
    (void)unused;
    TRY(status_of(reducer, "waiting", nadir_impl_await_workspaces(&reducer->workspaces)));
    const enum nadir_status fault = *reducer->fault;
    if (fault)
        *reducer->fault = NADIR_OK;
    return fault;
}

/* Finding a kernel loads it, which can wait for the device, so none is left for a later call. */
static enum nadir_status load_kernels(struct gpu_reducer *reducer) {
    static const struct {
        const void *image;
        const char *rows, *columns;
    } images[] = {
#define LIST_IMAGE(combiner, image) \
    [combiner] = {nadir_impl_##image##_image, "nadir_rows_" #combiner, "nadir_columns_" #combiner},
        EACH_IMAGE(LIST_IMAGE)};
    for (int i = 0; i < COMBINER_COUNT; i++) {
        TRY(CALL(reducer, cuModuleLoadData, &reducer->modules[i], images[i].image));
        TRY(CALL(reducer, cuModuleGetFunction, &reducer->rows[i], reducer->modules[i],
                 images[i].rows));
        TRY(CALL(reducer, cuModuleGetFunction, &reducer->columns[i], reducer->modules[i],
                 images[i].columns));
    }
    TRY(CALL(reducer, cuModuleLoadData, &reducer->gpu.module, nadir_impl_prepare_image));
    return CALL(reducer, cuModuleGetFunction, &reducer->prepare, reducer->gpu.module,
                "nadir_prepare");
}

static enum nadir_status set_up(struct gpu_reducer *reducer, const struct task *unused) {
    (void)unused;
    struct nadir_gpu *gpu = &reducer->gpu;
    TRY(CALL(reducer, cuDeviceGetAttribute, &reducer->multiprocessors,
             CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu->device));
    TRY(load_kernels(reducer));
    TRY(CALL(reducer, cuStreamCreate, &gpu->stream, CU_STREAM_NON_BLOCKING));
    TRY(CALL(reducer, cuMemHostAlloc, (void **)&reducer->fault, sizeof *reducer->fault,
             CU_MEMHOSTALLOC_DEVICEMAP));
    *reducer->fault = NADIR_OK;
    TRY(CALL(reducer, cuMemHostGetDevicePointer, &reducer->fault_address, (void *)reducer->fault,
             0));
    return status_of(reducer, "making a workspace",
                     nadir_impl_open_workspaces(&reducer->workspaces, gpu, reducer->stream));
}

static enum nadir_status tear_down(struct gpu_reducer *reducer, const struct task *unused) {
    (void)unused;
    struct nadir_gpu *gpu = &reducer->gpu;
    nadir_impl_close_workspaces(&reducer->workspaces);
    if (reducer->fault)
        gpu->cuMemFreeHost((void *)reducer->fault);
    for (int i = 0; i < COMBINER_COUNT; i++)
        if (reducer->modules[i])
            gpu->cuModuleUnload(reducer->modules[i]);
    if (gpu->module)
        gpu->cuModuleUnload(gpu->module);
    if (gpu->stream)
        gpu->cuStreamDestroy(gpu->stream);
    gpu->module = NULL;
    gpu->stream = NULL;
    return NADIR_OK;
}

/* The driver refuses a child process, in ways that do not say why. */
static enum nadir_status explained(const struct nadir_reducer *base, enum nadir_status status) {
    return status && nadir_impl_has_forked(base) ? NADIR_ERROR_FORKED : status;
}

static enum nadir_status run_on_gpu(struct nadir_reducer *base, const struct task *task) {
    return explained(base, in_context(base, launch_task, task));
}

static enum nadir_status wait_for_gpu(struct nadir_reducer *base) {
    return explained(base, in_context(base, synchronise, NULL));
}

static void close_gpu(struct nadir_reducer *base) {
    struct gpu_reducer *reducer = (struct gpu_reducer *)base;
    if (reducer->gpu.context && !nadir_impl_has_forked(base)) {
        in_context(base, tear_down, NULL);
        nadir_gpu_close(&reducer->gpu);
    }
    free(reducer);
}

static enum nadir_status open_device(struct gpu_reducer *reducer, int device) {
    struct nadir_gpu *gpu = &reducer->gpu;
    if (!nadir_gpu_load_driver(gpu))
        return NADIR_ERROR_NO_CUDA;
    if (gpu->cuDeviceGet(&gpu->device, device) != CUDA_SUCCESS)
        return NADIR_ERROR_DEVICE;
    if (gpu->cuDevicePrimaryCtxRetain(&gpu->context, gpu->device) != CUDA_SUCCESS)
        return NADIR_ERROR_CUDA;
    return in_context(&reducer->base, set_up, NULL);
}

enum nadir_status nadir_reducer_open_cuda(struct nadir_reducer **opened, int device, void *stream) {
    if (!opened)
        return NADIR_ERROR_NULL;
    *opened = NULL;
    struct gpu_reducer *reducer = calloc(1, sizeof *reducer);
    if (!reducer)
        return NADIR_ERROR_RESOURCES;
    static const struct backend backend = {run_on_gpu, wait_for_gpu, close_gpu};
    nadir_impl_start_reducer(&reducer->base, &backend);
    reducer->base.error = reducer->gpu.error;
    reducer->stream = stream;
    const enum nadir_status status = open_device(reducer, device);
    if (status == NADIR_OK)
        *opened = &reducer->base;
    else
        close_gpu(&reducer->base);
    return status;
}

#else

enum nadir_status nadir_reducer_open_cuda(struct nadir_reducer **opened, int device, void *stream) {
    (void)device, (void)stream;
    if (!opened)
        return NADIR_ERROR_NULL;
    *opened = NULL;
    return NADIR_ERROR_NO_CUDA;
}

#endif
