/* An epoch's dataset on one card. A function that returns false leaves the reason in `gpu`. */
#ifndef NADIR_DAG_CUDA_DATASET_H
#define NADIR_DAG_CUDA_DATASET_H

#include "algos/dag/cache.h"
#include "cuda/gpu.h"

/* The most nonces that dataset_build_for takes. */
enum { DATASET_FEW_NONCES = 128 };

struct cuda_dataset {
    struct nadir_gpu *gpu;
    CUmodule module;
    CUfunction build;
    CUevent idle;

    const struct dag_cache *cache;        /* the caller's; NULL while nothing is allocated */
    CUdeviceptr items, cache_items, list; /* `list` holds item numbers for the build kernel */
    bool complete;
};

/* Takes a zeroed dataset. Close it even after a failure. */
bool dataset_open(struct cuda_dataset *dataset, struct nadir_gpu *gpu);
void dataset_close(struct cuda_dataset *dataset);

/* Sleeps until the card has done all that was queued. */
bool dataset_wait(struct cuda_dataset *dataset);

/* Whether the epoch fits the card's free memory. Needs no light cache. */
bool dataset_fits(struct cuda_dataset *dataset, struct dag_epoch epoch, bool *lacks_memory);
/* Allocates the cache's epoch, with no item built yet. */
bool dataset_allocate(struct cuda_dataset *dataset, const struct dag_cache *cache);
/* The card must be idle. */
void dataset_free(struct cuda_dataset *dataset);

/* Builds every item, announcing progress, and holds a sample to the CPU's. */
bool dataset_build_all(struct cuda_dataset *dataset, struct nadir_session *session);
/* Builds only the items that light evaluation of the batch reads, which spares a known answer the
 * whole dataset. A search that strays from them reads rubbish, so its result is still a test. */
bool dataset_build_for(struct cuda_dataset *dataset, const struct nadir_batch *batch);

#endif
