/* The search kernels of kernels.h, as the host sees them. */
#ifndef NADIR_DAG_SHAPES_H
#define NADIR_DAG_SHAPES_H

#include "algos/dag/table.h"

struct dag_shape {
    const char *name, *kernel;
    unsigned block_threads, sm_threads;
    unsigned l1_copies; /* 0 for Ethash */
};

/* The usual one comes first, and one without a name ends the list. */
const struct dag_shape *dag_shapes(const struct dag_table *table);

#endif
