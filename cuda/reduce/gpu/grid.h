/* Chooses a task's kernel, and shapes its grid. Whatever can change a bit of a result is derived
 * from the task alone, and not from the card or from addresses. */
#ifndef NADIR_REDUCE_GPU_GRID_H
#define NADIR_REDUCE_GPU_GRID_H

#include "launch.h"

struct grid {
    bool of_columns;
    int64_t blocks;
    size_t tickets, partial_bytes; /* what it needs of a workspace */
};

/* Neither a grid's tickets nor its partial results take more. */
enum { MOST_TICKETS = MOST_ROW_PARTS * WARP, MOST_PARTIAL_BYTES = 3 << 20 };

/* Fills all of `preparation` but its addresses. */
struct grid nadir_impl_shape_grid(const struct task *task, int multiprocessors,
                                  struct preparation *preparation);

#endif
