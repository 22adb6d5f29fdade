/* The CUDA engine (miner.h) of a dataset algorithm. Its recipe is the struct dag_table. */
#ifndef NADIR_DAG_CUDA_ENGINE_H
#define NADIR_DAG_CUDA_ENGINE_H

#include "algos/dag/cuda_dataset.h"
#include "algos/dag/cuda_search.h"

/* A session's state. */
struct dag_cuda {
    struct cuda_search search;
    struct cuda_dataset dataset;
    const struct dag_cache *cache; /* held for the dataset */
};

bool dag_cuda_open(struct nadir_session *session);
bool dag_cuda_needs_preparing(struct nadir_session *session, const struct nadir_batch *batch);
bool dag_cuda_prepare(struct nadir_session *session, const struct nadir_batch *batch);
void dag_cuda_distrust(struct nadir_session *session);
bool dag_cuda_start(struct nadir_session *session, unsigned slot, const struct nadir_batch *batch);
bool dag_cuda_finish(struct nadir_session *session, unsigned slot, struct nadir_outcome *outcome);
void dag_cuda_close(struct nadir_session *session);
/* The candidates are the search kernel's shapes. */
bool dag_cuda_list_candidate(const struct nadir_engine *engine, uint32_t index,
                             struct nadir_candidate *candidate);
bool dag_cuda_use_candidate(struct nadir_session *session, uint32_t index, bool alone);

#endif
