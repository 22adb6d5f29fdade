/* Device memory for partial results, which launches that may run at once must not share.
 *
 * The reducer's own stream has a workspace to itself. Other streams take turns with a few more, in
 * an order that events keep. A captured call may be replayed on any stream at any time, so it gets
 * one of its own, no larger than it needs. */
#ifndef NADIR_REDUCE_GPU_WORKSPACES_H
#define NADIR_REDUCE_GPU_WORKSPACES_H

#include "../../gpu.h"
#include "grid.h"

/* Device addresses. */
struct workspace {
    CUdeviceptr axes, verdict, firsts, tickets, partials;
};

enum { GUEST_COUNT = 8 };

struct guest {
    struct workspace workspace;
    CUstream stream;
    CUevent done;
    uint64_t last_use;
};

struct workspaces {
    struct nadir_gpu *gpu; /* whose stream clears new ones */
    CUstream own_stream;
    struct workspace own;
    struct guest guests[GUEST_COUNT];
    uint64_t uses;
    CUdeviceptr *captured;
    size_t captured_count;
};

/* A workspace that a call has taken. */
struct loan {
    struct workspace workspace;
    struct guest *guest; /* or NULL */
};

/* These need the reducer's context to be current. */
CUresult nadir_impl_open_workspaces(struct workspaces *workspaces, struct nadir_gpu *gpu,
                                    CUstream own_stream);

/* `prepares` is whether the call has a kernel that runs first. */
CUresult nadir_impl_borrow_workspace(struct workspaces *workspaces, CUstream stream,
                                     const struct grid *grid, bool prepares, struct loan *loan);

/* After the call's launches. */
CUresult nadir_impl_return_workspace(struct workspaces *workspaces, const struct loan *loan);

/* For every call that was not captured. */
CUresult nadir_impl_await_workspaces(struct workspaces *workspaces);

void nadir_impl_close_workspaces(struct workspaces *workspaces);

#endif
