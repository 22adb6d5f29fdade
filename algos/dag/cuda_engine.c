#include "algos/dag/cuda_engine.h"

#include <stdio.h>
#include <stdlib.h>

#include "algos/dag/cache_store.h"
#include "algos/dag/engine.h"
#include "algos/dag/kernels.h"
#include "algos/kit/batch.h"
#include "algos/kit/engine.h"

static bool gpu_failed(struct nadir_session *session) {
    const struct dag_cuda *state = session->state;
    return kit_fail(session, state->search.queue.gpu.error);
}

bool dag_cuda_open(struct nadir_session *session) {
    struct dag_cuda *state = session->state = calloc(1, sizeof *state);
    if (!state)
        return kit_fail(session, "out of memory");
    if (!search_open(&state->search, session->device, session->engine->recipe) ||
        !dataset_open(&state->dataset, &state->search.queue.gpu))
        return gpu_failed(session);
    session->granule = search_granule(&state->search);
    return true;
}

bool dag_cuda_list_candidate(const struct nadir_engine *engine, uint32_t index,
                             struct nadir_candidate *candidate) {
    const struct dag_shape *shape = dag_shapes(engine->recipe);
    for (; shape->name && index > 0; index--)
        shape++;
    if (shape->name)
        snprintf(candidate->name, sizeof candidate->name, "%s", shape->name);
    return shape->name != NULL;
}

bool dag_cuda_use_candidate(struct nadir_session *session, uint32_t index, bool alone) {
    (void)alone;
    struct cuda_search *search = &((struct dag_cuda *)session->state)->search;
    const struct dag_shape *shape = dag_shapes(search->table) + index;
    if (shape != search->shape &&
        !search_switch(search, search->height, shape, &session->lacks_memory))
        return gpu_failed(session);
    session->granule = search_granule(search);
    return true;
}

static bool wants_whole_dataset(const struct nadir_batch *batch) {
    return batch->count > DATASET_FEW_NONCES;
}

static struct dag_search_job job_of(const struct dag_cuda *state, const struct nadir_work *work) {
    struct dag_search_job job = {.dataset = state->dataset.items,
                                 .entry_count = state->cache->entry_count};
    memcpy(job.header, work->header, sizeof job.header);
    if (state->search.table->progpow)
        job.padding = state->search.table->progpow->padding;
    return job;
}

bool dag_cuda_needs_preparing(struct nadir_session *session, const struct nadir_batch *batch) {
    const struct dag_cuda *state = session->state;
    return !dag_cache_suits(state->dataset.cache, batch->work) ||
           !search_suits(&state->search, batch->work->height) ||
           (wants_whole_dataset(batch) && !state->dataset.complete);
}

/* Two datasets rarely fit a card, so the old one goes first. */
static bool change_epoch(struct nadir_session *session, struct dag_epoch epoch) {
    struct dag_cuda *state = session->state;
    dataset_free(&state->dataset);
    if (!dataset_fits(&state->dataset, epoch, &session->lacks_memory))
        return gpu_failed(session);
    dag_announce(session, "preparing epoch %u", epoch.number);
    return dag_hold_cache(session, &state->cache, epoch) &&
           (dataset_allocate(&state->dataset, state->cache) || gpu_failed(session));
}

bool dag_cuda_prepare(struct nadir_session *session, const struct nadir_batch *batch) {
    const struct dag_table *table = session->engine->recipe;
    struct dag_cuda *state = session->state;
    const uint64_t height = batch->work->height;
    struct dag_epoch epoch;
    if (!dag_epoch_of_work(session, batch->work, &epoch))
        return false;
    if (!dataset_wait(&state->dataset))
        return gpu_failed(session);
    if (!dag_cache_suits(state->dataset.cache, batch->work) && !change_epoch(session, epoch))
        return false;
    if (!search_suits(&state->search, height) &&
        !search_switch(&state->search, height, state->search.shape, &(bool){0}))
        return gpu_failed(session);
    if (!wants_whole_dataset(batch))
        return true;

    dag_cache_look_ahead(table, height);
    if (!state->dataset.complete && !dataset_build_all(&state->dataset, session))
        return gpu_failed(session);
    if (table->progpow)
        programs_look_ahead(&state->search.programs);
    return true;
}

void dag_cuda_distrust(struct nadir_session *session) {
    struct dag_cuda *state = session->state;
    dag_announce(session, "results are wrong repeatedly, so the dataset is built again");
    state->dataset.complete = false;
}

bool dag_cuda_start(struct nadir_session *session, unsigned slot, const struct nadir_batch *batch) {
    struct dag_cuda *state = session->state;
    if (dag_cuda_needs_preparing(session, batch) && !dag_cuda_prepare(session, batch))
        return false;
    if (!state->dataset.complete && !dataset_build_for(&state->dataset, batch))
        return gpu_failed(session);

    const struct dag_search_job job = job_of(state, batch->work);
    const struct nadir_search_range range = kit_range_of(batch);
    return nadir_search_queue_start(&state->search.queue, slot, &range, &job) ||
           gpu_failed(session);
}

bool dag_cuda_finish(struct nadir_session *session, unsigned slot, struct nadir_outcome *outcome) {
    struct dag_cuda *state = session->state;
    const struct nadir_search_result *result = nadir_search_queue_wait(&state->search.queue, slot);
    if (!result)
        return gpu_failed(session);
    kit_report(result, outcome);
    return true;
}

void dag_cuda_close(struct nadir_session *session) {
    struct dag_cuda *state = session->state;
    if (!state)
        return;
    dataset_close(&state->dataset);
    search_close(&state->search);
    dag_cache_release(state->cache);
    free(state);
}
