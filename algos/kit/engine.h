/* The engines (miner.h) that the kit gives every module, each driven by a recipe. */
#ifndef NADIR_KIT_ENGINE_H
#define NADIR_KIT_ENGINE_H

#include "cuda/nadir_search.h"
#include "miner.h"

#define KIT_HIDDEN __attribute__((visibility("hidden")))

/* The variants (variants.h) that a module may have. */
#define KIT_EACH_CPU_ENGINE(X) KIT_EACH_VARIANT(X) X(aes) X(vaes) X(gfni) X(armaes)

enum { KIT_ALIGNMENT = 64 };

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

/* A recipe's job, prepared again only when the work changes. */
struct kit_job {
    void *data;
    uint64_t serial;
    size_t scratch_bytes; /* in all, for each thread */
};

bool kit_job_allocate(struct kit_job *job, const struct nadir_session *session);
/* Brings the job up to date for the batch, and returns the batch's range. */
struct nadir_search_range kit_job_begin(struct kit_job *job, const struct kit_recipe *recipe,
                                        const struct nadir_batch *batch);
void kit_report(const struct nadir_search_result *result, struct nadir_outcome *outcome);
/* Sets the session's error, and returns false. */
bool kit_fail(struct nadir_session *session, const char *reason);

bool kit_cpu_open(struct nadir_session *session);
bool kit_cpu_start(struct nadir_session *session, unsigned slot, const struct nadir_batch *batch);
bool kit_cpu_finish(struct nadir_session *session, unsigned slot, struct nadir_outcome *outcome);
void kit_cpu_close(struct nadir_session *session);

bool kit_cuda_open(struct nadir_session *session);
bool kit_cuda_start(struct nadir_session *session, unsigned slot, const struct nadir_batch *batch);
bool kit_cuda_finish(struct nadir_session *session, unsigned slot, struct nadir_outcome *outcome);
void kit_cuda_close(struct nadir_session *session);

#endif
