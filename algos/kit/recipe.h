/* A single hash, as module.h describes it to the runtime's engines. */
#ifndef NADIR_KIT_RECIPE_H
#define NADIR_KIT_RECIPE_H

#include "algos/runtime/engine.h"
#include "cuda/nadir_search.h"

struct kit_recipe {
    size_t job_bytes;
    void (*prepare)(void *job, const struct nadir_work *work);
    size_t scratch_bytes; /* for each CPU or CUDA thread */
    /* May be NULL. Puts the parameter in a new job, and returns how many scratches a thread needs.
     */
    size_t (*configure)(void *job, uint32_t parameter);

    /* CPU */
    uint32_t tile;
    void (*search)(const void *job, void *scratch, const struct nadir_search_range *range,
                   struct nadir_search_result *result);

    /* CUDA */
    const void *image;
    unsigned block_threads, max_blocks_per_sm, shared_bytes;
    const char *kernel;
};

bool kit_cpu_open(struct nadir_session *session);
bool kit_cuda_open(struct nadir_session *session);

#endif
