#include "workspaces.h"

#include <stdlib.h>

enum {
    AXIS_BYTES = MAX_AXES * sizeof(struct axis),
    VERDICT_BYTES = 8,
    FIRST_BYTES = (MOST_ROW_PARTS * ROW_WARPS + 1) * sizeof(int64_t),
    TICKET_BYTES = 2 * sizeof(unsigned),
};

/* A capture anywhere in the process forbids these calls, unless the thread says that it knows. */
static CUresult allocate(struct nadir_gpu *gpu, size_t tickets, size_t partial_bytes, bool prepares,
                         struct workspace *workspace) {
    const size_t tables = prepares ? AXIS_BYTES + VERDICT_BYTES + FIRST_BYTES : 0;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    CUdeviceptr start = 0;
    gpu->cuThreadExchangeStreamCaptureMode(&mode);
    CUresult result = gpu->cuMemAlloc(&start, tables + tickets * TICKET_BYTES + partial_bytes);
    if (result == CUDA_SUCCESS && tickets)
        result = gpu->cuMemsetD8Async(start + tables, 0, tickets * TICKET_BYTES, gpu->stream);
    if (result == CUDA_SUCCESS)
        result = gpu->cuStreamSynchronize(gpu->stream);
    if (result != CUDA_SUCCESS && start)
        gpu->cuMemFree(start);
    gpu->cuThreadExchangeStreamCaptureMode(&mode);
    if (result == CUDA_SUCCESS)
        *workspace =
            (struct workspace){start, start + AXIS_BYTES, start + AXIS_BYTES + VERDICT_BYTES,
                               start + tables, start + tables + tickets * TICKET_BYTES};
    return result;
}

static CUresult allocate_whole(struct nadir_gpu *gpu, struct workspace *workspace) {
    return allocate(gpu, MOST_TICKETS, MOST_PARTIAL_BYTES, true, workspace);
}

CUresult nadir_impl_open_workspaces(struct workspaces *workspaces, struct nadir_gpu *gpu,
                                    CUstream own_stream) {
    *workspaces = (struct workspaces){.gpu = gpu, .own_stream = own_stream};
    return allocate_whole(gpu, &workspaces->own);
}

static CUresult borrow_for_capture(struct workspaces *workspaces, const struct grid *grid,
                                   bool prepares, struct loan *loan) {
    CUdeviceptr *captured =
        realloc(workspaces->captured, (workspaces->captured_count + 1) * sizeof *captured);
    if (!captured)
        return CUDA_ERROR_OUT_OF_MEMORY;
    workspaces->captured = captured;
    const CUresult result =
        allocate(workspaces->gpu, grid->tickets, grid->partial_bytes, prepares, &loan->workspace);
    if (result == CUDA_SUCCESS)
        captured[workspaces->captured_count++] = loan->workspace.axes;
    return result;
}

/* A handle does not prove that it is the same stream, so the wait is always queued. */
static CUresult borrow_as_guest(struct workspaces *workspaces, CUstream stream, bool needs_memory,
                                struct loan *loan) {
    struct nadir_gpu *gpu = workspaces->gpu;
    struct guest *guest = workspaces->guests;
    for (struct guest *other = guest + 1;
         guest->stream != stream && other < workspaces->guests + GUEST_COUNT; other++)
        guest = other->stream == stream || other->last_use < guest->last_use ? other : guest;
    CUresult result = guest->done ? gpu->cuStreamWaitEvent(stream, guest->done, 0)
                                  : gpu->cuEventCreate(&guest->done, CU_EVENT_DISABLE_TIMING);
    if (result == CUDA_SUCCESS && needs_memory && !guest->workspace.axes)
        result = allocate_whole(gpu, &guest->workspace);
    guest->stream = stream;
    guest->last_use = ++workspaces->uses;
    *loan = (struct loan){guest->workspace, guest};
    return result;
}

CUresult nadir_impl_borrow_workspace(struct workspaces *workspaces, CUstream stream,
                                     const struct grid *grid, bool prepares, struct loan *loan) {
    const bool needs_memory = prepares || grid->tickets;
    const bool is_own = stream == workspaces->own_stream && stream != CU_STREAM_PER_THREAD;
    *loan = (struct loan){workspaces->own, NULL};
    if (is_own && !needs_memory)
        return CUDA_SUCCESS;
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    const CUresult result = workspaces->gpu->cuStreamIsCapturing(stream, &capture);
    if (result != CUDA_SUCCESS)
        return result;
    if (capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return needs_memory ? borrow_for_capture(workspaces, grid, prepares, loan) : CUDA_SUCCESS;
    return is_own ? CUDA_SUCCESS : borrow_as_guest(workspaces, stream, needs_memory, loan);
}

CUresult nadir_impl_return_workspace(struct workspaces *workspaces, const struct loan *loan) {
    return loan->guest ? workspaces->gpu->cuEventRecord(loan->guest->done, loan->guest->stream)
                       : CUDA_SUCCESS;
}

CUresult nadir_impl_await_workspaces(struct workspaces *workspaces) {
    CUresult result = workspaces->gpu->cuStreamSynchronize(workspaces->own_stream);
    for (int i = 0; i < GUEST_COUNT && result == CUDA_SUCCESS; i++)
        if (workspaces->guests[i].done)
            result = workspaces->gpu->cuEventSynchronize(workspaces->guests[i].done);
    return result;
}

void nadir_impl_close_workspaces(struct workspaces *workspaces) {
    struct nadir_gpu *gpu = workspaces->gpu;
    if (!workspaces->own.axes)
        return;
    nadir_impl_await_workspaces(workspaces);
    gpu->cuMemFree(workspaces->own.axes);
    for (struct guest *guest = workspaces->guests; guest < workspaces->guests + GUEST_COUNT;
         guest++) {
        if (guest->workspace.axes)
            gpu->cuMemFree(guest->workspace.axes);
        if (guest->done)
            gpu->cuEventDestroy(guest->done);
    }
    for (size_t i = 0; i < workspaces->captured_count; i++)
        gpu->cuMemFree(workspaces->captured[i]);
    free(workspaces->captured);
}
