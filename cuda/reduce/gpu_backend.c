/* The CUDA back end: checks that the GPU can reach the arrays, shapes a grid, and launches. */
#include "backend.h"

#ifdef NADIR_HAVE_CUDA

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../gpu.h"
#include "gpu_launch.h"

extern const unsigned long long nadir_impl_converting_image[], nadir_impl_wide_image[];

enum {
    TICKET_BYTES = MAX_SHARING_BLOCKS * sizeof(unsigned),
    PARTIAL_BYTES = sizeof(struct state) * MAX_SHARING_BLOCKS * WARP,
    ENOUGH_BLOCKS = 1024,                          /* to fill the largest cards */
    ABREAST_ROWS = 2 * ACROSS_BATCH * BLOCK_WARPS, /* fewer do not keep wider loads busy */
    MAX_GRID_WIDTH = INT32_MAX,
    MAX_GRID_ROWS = UINT16_MAX,
};

enum direction { ALONG, ACROSS, ABREAST, DIRECTION_COUNT };

struct gpu_reducer {
    struct nadir_reducer base;
    struct nadir_gpu gpu; /* its module and stream are not used */
    CUstream stream;
    CUmodule converting, wide;
    CUfunction kernels[DIRECTION_COUNT][KERNEL_COUNT]; /* ABREAST has only wide float sums */
    CUdeviceptr workspace;
};

static unsigned log2_up(int64_t value) {
    return value > 1 ? 64 - (unsigned)__builtin_clzll((uint64_t)value - 1) : 0;
}

/* These two return the number of blocks. */
static int64_t shape_along(const struct task *task, bool wide, struct launch *launch) {
    const struct plan *plan = &task->plan;
    const int type = plan->operand[IN_X].type;
    const int64_t items = thread_items(wide, type);
    const int64_t length = plan->offsets      ? divide_up(plan->count, task->axes[1].extent)
                           : plan->group_size ? smaller(plan->group_size, plan->count)
                                              : plan->count;
    const int64_t leaves = divide_up(length, items * WARP);
    launch->whole_blocks = leaves >= BLOCK_WARPS || (leaves > 1 && plan->outputs < ENOUGH_BLOCKS);
    if (!launch->whole_blocks) {
        /* Half a load of items leaves room for segments above the mean, and a team that spans a
         * few sectors keeps its loads coalesced. A lone result gets a warp, for the tree's sake. */
        const int64_t loads = wide ? divide_up(length, 16 / type_bytes(type)) : length;
        const int64_t team = larger(divide_up(length, items / 2), smaller(loads, wide ? 2 : 8));
        launch->team_log2 = log2_up(plan->outputs == 1 ? WARP : smaller(team, WARP));
        return divide_up(plan->outputs, BLOCK_THREADS >> launch->team_log2);
    }
    /* Blocks take more leaves until they are few, or long enough to hide the cost of joining. */
    int64_t parts = divide_up(leaves, BLOCK_WARPS);
    for (int warp_leaves = 1; parts > 1; warp_leaves = (int)smaller(2L * warp_leaves, 8)) {
        if (parts <= (warp_leaves < 8 ? ENOUGH_BLOCKS : MAX_SHARING_BLOCKS) / plan->outputs)
            break;
        parts = divide_up(parts, 2);
    }
    launch->team_log2 = log2_up(WARP);
    launch->parts = (unsigned)parts;
    return plan->outputs * parts;
}

static int64_t shape_across(const struct task *task, bool abreast, struct launch *launch) {
    const struct plan *plan = &task->plan;
    const int64_t thread_columns = abreast ? 16 / type_bytes(plan->operand[IN_X].type) : 1;
    /* A block is a warp wide, or wider if its rows would otherwise not get two batches each. */
    const int64_t useful_rows = larger(plan->count / (2L * ACROSS_BATCH), 1);
    const int64_t columns = larger(WARP, BLOCK_THREADS / useful_rows);
    launch->team_log2 = log2_up(smaller(columns, plan->outputs));
    const int64_t tiles = divide_up(plan->outputs, 1 << launch->team_log2);
    const int64_t pass = (BLOCK_THREADS >> launch->team_log2) * thread_columns * ACROSS_BATCH;
    const int64_t passes = larger(divide_up(plan->count, pass), 1);
    const int64_t most_parts = smaller(MAX_SHARING_BLOCKS / 2 / tiles, ENOUGH_BLOCKS);
    const int64_t useful_parts = passes / divide_up(4, thread_columns);
    const int64_t parts = columns > WARP ? 1 : larger(smaller(useful_parts, most_parts), 1);
    launch->part_rows = parts > 1 ? divide_up(passes, parts) * pass : plan->count;
    launch->parts = parts > 1 ? (unsigned)divide_up(plan->count, launch->part_rows) : 1;
    return tiles * launch->parts;
}

/* Whether 16-byte loads tile the rows of each input, given an aligned start. Addresses must not
 * decide, as the two ways of reading columns add in different orders. */
static bool has_whole_packets(const struct task *task) {
    const struct plan *plan = &task->plan;
    const struct axis *columns = &task->axes[plan->reduced_rank];
    const int64_t bytes = type_bytes(plan->operand[IN_X].type);
    bool whole = columns->extent * bytes % 16 == 0;
    for (int input = IN_X; input <= (map_is_binary(plan->map) ? IN_Y : IN_X); input++)
        for (const struct axis *axis = task->axes; axis < task->axes + plan->rank; axis++)
            whole &= axis == columns ? axis->stride[input] == bytes : axis->stride[input] % 16 == 0;
    return whole;
}

static bool can_reach(struct nadir_gpu *gpu, const void *data, int64_t offset) {
    const CUdeviceptr address = (CUdeviceptr)data + (CUdeviceptr)offset;
    CUdeviceptr on_device = 0;
    return gpu->cuPointerGetAttribute(&on_device, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address) ==
               CUDA_SUCCESS &&
           on_device == address;
}

/* Asks about both ends of each array. */
static bool can_reach_arrays(struct nadir_gpu *gpu, const struct task *task) {
    const struct plan *plan = &task->plan;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        const struct operand_format *format = &plan->operand[operand];
        const int64_t first = task->lowest[operand];
        const int64_t last = task->highest[operand] + 1 - type_bytes(format->type);
        if (last >= first && (!can_reach(gpu, format->data, first) ||
                              (last > first && !can_reach(gpu, format->data, last))))
            return false;
    }
    return !plan->offsets || (can_reach(gpu, plan->offsets, 0) &&
                              can_reach(gpu, plan->offsets + task->axes[1].extent, 0));
}

static enum nadir_status launch_task(struct gpu_reducer *reducer, const struct task *task) {
    if (!can_reach_arrays(&reducer->gpu, task))
        return NADIR_ERROR_HOST_POINTER;
    struct { /* a wide kernel takes only its first axes */
        struct launch launch;
        struct plan plan;
        struct axis axes[MAX_AXES];
    } arguments;
    arguments.launch = (struct launch){
        .tickets = reducer->workspace, .partials = reducer->workspace + TICKET_BYTES, .parts = 1};
    arguments.plan = task->plan;
    memcpy(arguments.axes, task->axes, task->plan.rank * sizeof *task->axes);

    const unsigned kernel = task->plan.rank <= WIDE_AXES ? task->kernel : task->plan.combiner;
    const bool abreast = task->across && reducer->kernels[ABREAST][kernel] &&
                         task->plan.count >= ABREAST_ROWS && has_whole_packets(task);
    const enum direction direction = abreast ? ABREAST : task->across ? ACROSS : ALONG;
    const int64_t blocks = task->across
                               ? shape_across(task, abreast, &arguments.launch)
                               : shape_along(task, kernel >= COMBINER_COUNT, &arguments.launch);
    const int64_t grid_rows = divide_up(blocks, MAX_GRID_WIDTH);
    if (grid_rows > MAX_GRID_ROWS)
        return NADIR_ERROR_OVERFLOW;
    void *pointers[] = {&arguments};
    return NADIR_GPU_CALL(&reducer->gpu, cuLaunchKernel, reducer->kernels[direction][kernel],
                          (unsigned)divide_up(blocks, grid_rows), (unsigned)grid_rows, 1,
                          BLOCK_THREADS, 1, 1, 0, reducer->stream, pointers, NULL)
               ? NADIR_OK
               : NADIR_ERROR_CUDA;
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
    return NADIR_GPU_CALL(&reducer->gpu, cuStreamSynchronize, reducer->stream) ? NADIR_OK
                                                                               : NADIR_ERROR_CUDA;
}

/* Finding a kernel loads it, which can wait for the device, so none is left for a later call. */
static bool find_kernels(struct gpu_reducer *reducer) {
#define NAME_COMBINER(combiner) #combiner,
#define NAME_WIDE_CASE(type, map, combiner) #type "_" #map "_" #combiner,
    static const char *const names[] = {EACH_COMBINER(NAME_COMBINER)
                                            EACH_WIDE_CASE(NAME_WIDE_CASE)};
#define MARK_FLOAT_SUM(type, map, combiner) [WIDE_##type##_##map##_##combiner] = true,
    static const bool reads_abreast[KERNEL_COUNT] = {EACH_WIDE_FLOAT_SUM(MARK_FLOAT_SUM)};
    static const char *const directions[] = {"along", "across", "across_abreast"};
    for (int kernel = 0; kernel < KERNEL_COUNT; kernel++) {
        for (int direction = 0; direction <= (reads_abreast[kernel] ? ABREAST : ACROSS);
             direction++) {
            char name[64];
            snprintf(name, sizeof name, "nadir_%s_%s", directions[direction], names[kernel]);
            if (!NADIR_GPU_CALL(
                    &reducer->gpu, cuModuleGetFunction, &reducer->kernels[direction][kernel],
                    kernel < COMBINER_COUNT ? reducer->converting : reducer->wide, name))
                return false;
        }
    }
    return true;
}

static enum nadir_status set_up(struct gpu_reducer *reducer, const struct task *unused) {
    (void)unused;
    struct nadir_gpu *gpu = &reducer->gpu;
    CUresult result = gpu->cuModuleLoadData(&reducer->converting, nadir_impl_converting_image);
    if (result == CUDA_SUCCESS)
        result = gpu->cuModuleLoadData(&reducer->wide, nadir_impl_wide_image);
    if (result == CUDA_SUCCESS)
        result = gpu->cuMemAlloc(&reducer->workspace, TICKET_BYTES + PARTIAL_BYTES);
    if (result == CUDA_SUCCESS)
        result = gpu->cuMemsetD8Async(reducer->workspace, 0, TICKET_BYTES, reducer->stream);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return NADIR_ERROR_RESOURCES;
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        return NADIR_ERROR_DEVICE;
    return result == CUDA_SUCCESS && find_kernels(reducer) ? NADIR_OK : NADIR_ERROR_CUDA;
}

static enum nadir_status tear_down(struct gpu_reducer *reducer, const struct task *unused) {
    if (reducer->workspace) {
        synchronise(reducer, unused);
        reducer->gpu.cuMemFree(reducer->workspace);
    }
    if (reducer->wide)
        reducer->gpu.cuModuleUnload(reducer->wide);
    if (reducer->converting)
        reducer->gpu.cuModuleUnload(reducer->converting);
    return NADIR_OK;
}

static enum nadir_status run_on_gpu(struct nadir_reducer *base, const struct task *task) {
    return in_context(base, launch_task, task);
}

static enum nadir_status wait_for_gpu(struct nadir_reducer *base) {
    return in_context(base, synchronise, NULL);
}

static void close_gpu(struct nadir_reducer *base) {
    struct gpu_reducer *reducer = (struct gpu_reducer *)base;
    if (reducer->gpu.context)
        in_context(base, tear_down, NULL);
    nadir_gpu_close(&reducer->gpu);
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
    reducer->base = (struct nadir_reducer){run_on_gpu, wait_for_gpu, close_gpu, reducer->gpu.error};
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
