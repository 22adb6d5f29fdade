/* A table on one card, which is the state of a CUDA session. A function that returns false leaves
 * the reason in the queue's `gpu`. */
#ifndef NADIR_TABLE_CUDA_TABLE_H
#define NADIR_TABLE_CUDA_TABLE_H

#include "algos/runtime/cuda_client.h"
#include "algos/table/cuda_programs.h"

/* The most nonces that cuda_table_build_for takes. */
enum { TABLE_FEW_NONCES = 128 };

struct cuda_table {
    struct cuda_engine engine; /* its queue's module is the kind's build_image */
    const struct table *table;
    CUfunction build;
    CUevent idle;

    const struct table_cache *cache;
    char name[NADIR_NAME_BYTES]; /* of the key */
    /* 0 while nothing is allocated. `list` holds item numbers for the build kernel. */
    CUdeviceptr items, cache_bytes, list;
    bool complete;

    struct cuda_programs programs;
    struct nadir_loaded_kernel search; /* the current program's */
    const struct nadir_work *work;     /* of the batch that is being started */
};

/* Sleeps until the card has done all that was queued. */
bool cuda_table_wait(struct cuda_table *card);

/* Whether the key's table fits the card's free memory. Needs no cache. */
bool cuda_table_fits(struct cuda_table *card, uint64_t key, bool *lacks_memory);
/* Allocates the table of the cache that is held, with no item built yet. */
bool cuda_table_allocate(struct cuda_table *card);
void cuda_table_free(struct cuda_table *card);

/* Builds every item, announcing progress, and compares a sample with the CPU's. */
bool cuda_table_build_all(struct cuda_table *card, struct nadir_session *session);
/* Builds only the items that the reference reads for the batch, which spares a known answer the
 * whole table. A search that strays from them reads rubbish, so its result is still a test. */
bool cuda_table_build_for(struct cuda_table *card, const struct nadir_batch *batch);

#endif
