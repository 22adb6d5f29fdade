/* A card's ProgPoW kernels: the one in use, and the next period's, which another thread compiles.
 * Zero is the state with neither. A function that returns false leaves the reason in `gpu`. */
#ifndef NADIR_DAG_CUDA_PROGRAMS_H
#define NADIR_DAG_CUDA_PROGRAMS_H

#include <pthread.h>

#include "algos/dag/shapes.h"
#include "cuda/gpu.h"

struct compiled_program {
    struct nadir_gpu gpu; /* a copy, so that the compiling thread has an error text of its own */
    const struct progpow_table *table;
    uint64_t period;
    const struct dag_shape *shape;
    CUmodule module;
    CUfunction function; /* NULL if there is none */
};

struct cuda_programs {
    struct compiled_program current, next;
    pthread_t compiler;
    bool compiling; /* `next` is that thread's until it is joined */
};

/* As progpow_kernel_ptx. */
char *programs_generate(struct nadir_gpu *gpu, const struct progpow_table *table, uint64_t period,
                        const struct dag_shape *shape);

bool programs_is_current(const struct cuda_programs *programs, uint64_t period);
/* Makes that kernel the current one, and unloads the last. The card must be idle. */
bool programs_switch(struct cuda_programs *programs, struct nadir_gpu *gpu,
                     const struct progpow_table *table, uint64_t period,
                     const struct dag_shape *shape);
/* Starts to compile the period after the current one. */
void programs_look_ahead(struct cuda_programs *programs);
void programs_close(struct cuda_programs *programs);

#endif
