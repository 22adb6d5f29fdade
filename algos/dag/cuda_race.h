/* Times every shape of the search kernel. The host cannot: each rival would need a dataset. */
#ifndef NADIR_DAG_CUDA_RACE_H
#define NADIR_DAG_CUDA_RACE_H

#include "algos/dag/cuda_search.h"
#include "algos/dag/kernels.h"
#include "miner.h"

/* Leaves the search in its fastest shape, and announces the rates. A rival that does not fit the
 * card, or disagrees with the usual shape, is left out. The card must be idle and the dataset
 * whole. If it returns false, the reason is in the queue's `gpu`. */
bool race_shapes(struct cuda_search *search, uint64_t height, const struct dag_search_job *job,
                 struct nadir_session *session);

#endif
