/* Runs a search kernel (search.cuh) on one GPU, from C or C++. A searcher owns the kernel's memory
 * and a stream, sizes the grid, and can have two ranges in flight, so that the card does not wait
 * for the host. The kernel's signature is
 *
 *   __global__ void name(nadir_search_range, nadir_search_memory, char *scratch, Job)
 *
 * One thread at a time may use a searcher. That thread's current context is left as it was. */
#ifndef NADIR_SEARCHER_H
#define NADIR_SEARCHER_H

#include "nadir_reduce.h"
#include "nadir_search.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { NADIR_SEARCH_SLOTS = 2 };

struct nadir_search_kernel {
    const void *image; /* a fatbin or PTX... */
    const char *name;
    void *function; /* ...or else a CUfunction or cudaFunction_t of the primary context */
    unsigned block_threads;
    unsigned max_blocks_per_sm; /* 0: as many as fit */
    unsigned shared_bytes;      /* dynamic shared memory for each block */
    size_t scratch_bytes;       /* global memory for each thread */
};

struct nadir_searcher;

/* Close `*searcher` whether or not this succeeds. */
NADIR_REDUCE_API enum nadir_status nadir_searcher_open(struct nadir_searcher **searcher, int device,
                                                       const struct nadir_search_kernel *kernel);

/* Copies `range` and the kernel's `job`, and returns at once. The search waits for no other stream,
 * so whatever the job points to must be ready. */
NADIR_REDUCE_API enum nadir_status nadir_searcher_start(struct nadir_searcher *searcher,
                                                        unsigned slot,
                                                        const struct nadir_search_range *range,
                                                        const void *job);

/* Sleeps until the slot's range is done. The result lasts until the slot starts again. */
NADIR_REDUCE_API enum nadir_status nadir_searcher_wait(struct nadir_searcher *searcher,
                                                       unsigned slot,
                                                       const struct nadir_search_result **result);

/* Why the last call that failed did so. */
NADIR_REDUCE_API const char *nadir_searcher_error(const struct nadir_searcher *searcher);

/* Waits, then frees. NULL is allowed. */
NADIR_REDUCE_API void nadir_searcher_close(struct nadir_searcher *searcher);

#ifdef __cplusplus
}
#endif

#endif
