/* The workings of nadir_searcher.h, which the miner uses directly. They check no argument, and
 * leave the device's context current. A function that returns false leaves the reason in
 * `gpu.error`. */
#ifndef NADIR_SEARCH_QUEUE_H
#define NADIR_SEARCH_QUEUE_H

#include <stddef.h>

#include "gpu.h"
#include "nadir_searcher.h"

struct nadir_search_queue {
    struct nadir_gpu gpu;
    struct nadir_search_kernel kernel;
    CUfunction function;
    unsigned blocks; /* a full grid: all resident at once, and within the card's free memory */
    CUdeviceptr workspace, scratch, mapped_results;
    struct nadir_search_result *results;
    CUevent done[NADIR_SEARCH_SLOTS];
};

/* For callers that launch for themselves: the `blocks` that a queue would have. */
bool nadir_search_size_grid(struct nadir_gpu *gpu, CUfunction function,
                            const struct nadir_search_kernel *kernel, unsigned *blocks);

/* Call nadir_search_queue_close whether or not this succeeds. */
bool nadir_search_queue_open(struct nadir_search_queue *queue, int ordinal,
                             const struct nadir_search_kernel *kernel);

bool nadir_search_queue_start(struct nadir_search_queue *queue, unsigned slot,
                              const struct nadir_search_range *range, const void *job);

const struct nadir_search_result *nadir_search_queue_wait(struct nadir_search_queue *queue,
                                                          unsigned slot);

void nadir_search_queue_close(struct nadir_search_queue *queue);

#endif
