/* The ProgPoW search kernel for one period and shape, as PTX, which the driver compiles by itself.
 */
#ifndef NADIR_DAG_PROGRAM_PTX_H
#define NADIR_DAG_PROGRAM_PTX_H

#include "algos/table/dag/program.h"

/* Free the result. NULL if memory runs out, or the embedded kernel has no well-formed gap. */
char *progpow_kernel_ptx(const struct table *table, uint64_t period,
                         const struct table_shape *shape);

#endif
