/* A card's search kernels: the one in use, and the next period's, which another thread compiles.
 * Zero is the state with neither. A function that returns false leaves the reason in `gpu`. */
#ifndef NADIR_TABLE_CUDA_PROGRAMS_H
#define NADIR_TABLE_CUDA_PROGRAMS_H

#include <pthread.h>

#include "algos/table/table.h"
#include "cuda/gpu.h"

struct compiled_program {
    struct nadir_gpu gpu; /* a copy, so that the compiling thread has an error text of its own */
    const struct table *table;
    uint64_t period;
    const struct table_shape *shape;
    CUmodule module;
    CUfunction function; /* NULL if there is none */
};

struct cuda_programs {
    struct compiled_program current, next;
    pthread_t compiler;
    bool compiling; /* `next` is that thread's until it is joined */
};

/* Makes that kernel the current one, and unloads the last. The card must be idle. */
bool programs_switch(struct cuda_programs *programs, struct nadir_gpu *gpu,
                     const struct table *table, uint64_t period, const struct table_shape *shape);
/* Starts to compile the period after the current one. */
void programs_look_ahead(struct cuda_programs *programs);
void programs_close(struct cuda_programs *programs);

#endif
