/* The memory that a CPU reducer works in. Its size does not depend on the input's. */
#ifndef NADIR_REDUCE_CPU_SCRATCH_H
#define NADIR_REDUCE_CPU_SCRATCH_H

#include "../plan.h"

enum {
    MAX_WIDTH = 4096, /* the most totals that are made side by side */
    BLOCK_BYTES = 16384,
    /* Room for a vector's overrun, and an odd number of lines, so that sets of the cache differ. */
    PADDING = 5 * 64,
    PLANE_BYTES = 8 * MAX_WIDTH + PADDING,
    BUFFER_BYTES = BLOCK_BYTES + PADDING,
    PLANE_COUNT = 6,
    STACK_WORDS = 3 << 15,
    PARTIAL_WORDS = 1 << 18,
};

/* Each thread's. */
struct scratch {
    _Alignas(64) char loaded[2][BUFFER_BYTES];
    char mapped[2][BUFFER_BYTES];
    char gathered[BUFFER_BYTES];
    char planes[PLANE_COUNT][PLANE_BYTES];
    char results[2][PLANE_BYTES];
    double centres[PLANE_BYTES / 8];
    uint64_t copies[STATE_WORDS * 1024]; /* states of pieces of a step, before they are joined */
    uint64_t stack[STACK_WORDS];         /* states that await their neighbour */
};

struct workspace {
    _Alignas(64) uint64_t partials[PARTIAL_WORDS]; /* of results that threads share */
    struct scratch of_thread[];
};

struct pool;

/* Runs a task. There is one for each instruction set. */
typedef void task_runner(const struct task *task, struct workspace *workspace, struct pool *pool);
task_runner nadir_impl_run_task_baseline, nadir_impl_run_task_avx2, nadir_impl_run_task_avx512;

#endif
