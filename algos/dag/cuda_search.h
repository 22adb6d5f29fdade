/* A card's search kernel: its queue, its shape and, for ProgPoW, its program. A function that
 * returns false leaves the reason in `queue.gpu`. */
#ifndef NADIR_DAG_CUDA_SEARCH_H
#define NADIR_DAG_CUDA_SEARCH_H

#include "algos/dag/cuda_programs.h"
#include "cuda/search_queue.h"

struct cuda_search {
    struct nadir_search_queue queue;
    const struct dag_table *table;
    const struct dag_shape *shape;
    uint64_t height;               /* of the last switch */
    unsigned most_blocks;          /* that the queue's workspace has room for */
    struct cuda_programs programs; /* only for ProgPoW */
};

/* Takes a zeroed search, and gives it the usual shape. Close it even after a failure. */
bool search_open(struct cuda_search *search, int ordinal, const struct dag_table *table);
void search_close(struct cuda_search *search);

bool search_suits(const struct cuda_search *search, uint64_t height);
/* Readies the queue for that height and shape. The card must be idle. After a failure, nothing may
 * be launched until a call succeeds, and `too_small` says whether the shape does not fit the card.
 */
bool search_switch(struct cuda_search *search, uint64_t height, const struct dag_shape *shape,
                   bool *too_small);

/* The nonces of a full grid. */
static inline uint32_t search_granule(const struct cuda_search *search) {
    return search->queue.blocks * search->queue.kernel.block_threads;
}

#endif
