#include "src/supervisor/dispatcher.h"

#include <string.h>

void dispatcher_add(struct dispatcher *dispatcher, struct job *job) {
    /* A job that nobody worked on has no shares to come, so a burst of jobs displaces no other. */
    const size_t dropped = dispatcher->position ? LIVE_JOBS - 1 : 0;
    job_free(dispatcher->jobs[dropped]);
    for (size_t i = dropped; i > 0; i--)
        dispatcher->jobs[i] = dispatcher->jobs[i - 1];
    dispatcher->jobs[0] = job;
    job->id = ++dispatcher->last_job_id;
    dispatcher->position = NULL;
    dispatcher->generation++;
}

static void remember(struct dispatcher *dispatcher, struct past_job past) {
    job_free(dispatcher->past[PAST_JOBS - 1].job);
    memmove(dispatcher->past + 1, dispatcher->past, (PAST_JOBS - 1) * sizeof past);
    dispatcher->past[0] = past;
}

void dispatcher_retire_jobs(struct dispatcher *dispatcher, bool suspended) {
    for (size_t i = LIVE_JOBS; i-- > 0;) {
        struct job *job = dispatcher->jobs[i];
        if (job && (i > 0 || dispatcher->position))
            remember(dispatcher, (struct past_job){job, suspended});
        else
            job_free(job);
        dispatcher->jobs[i] = NULL;
    }
    dispatcher->position = NULL;
    dispatcher->generation++;
}

void dispatcher_drop_jobs(struct dispatcher *dispatcher) {
    dispatcher_retire_jobs(dispatcher, false);
    for (size_t i = 0; i < PAST_JOBS; i++)
        remember(dispatcher, (struct past_job){0});
}

void dispatcher_free_finished(struct dispatcher *dispatcher,
                              bool (*is_needed)(void *owner, uint64_t job_id), void *owner) {
    for (size_t from = 1, to = 1; from < LIVE_JOBS && dispatcher->jobs[from]; from++) {
        struct job *job = dispatcher->jobs[from];
        dispatcher->jobs[from] = NULL;
        if (is_needed(owner, job->id))
            dispatcher->jobs[to++] = job;
        else
            job_free(job);
    }
    for (size_t from = 0, to = 0; from < PAST_JOBS && dispatcher->past[from].job; from++) {
        const struct past_job past = dispatcher->past[from];
        dispatcher->past[from].job = NULL;
        if (is_needed(owner, past.job->id))
            dispatcher->past[to++] = past;
        else
            job_free(past.job);
    }
}

void dispatcher_retarget(struct dispatcher *dispatcher, const struct job *copy) {
    if (!dispatcher->jobs[0])
        return;
    job_retarget(dispatcher->jobs[0], copy);
    dispatcher->generation++;
}

const struct job *dispatcher_find(const struct dispatcher *dispatcher, uint64_t job_id) {
    for (size_t i = 0; i < LIVE_JOBS && dispatcher->jobs[i]; i++)
        if (dispatcher->jobs[i]->id == job_id)
            return dispatcher->jobs[i];
    return NULL;
}

const struct past_job *dispatcher_find_past(const struct dispatcher *dispatcher, uint64_t job_id) {
    for (size_t i = 0; i < PAST_JOBS && dispatcher->past[i].job; i++)
        if (dispatcher->past[i].job->id == job_id)
            return &dispatcher->past[i];
    return NULL;
}

bool dispatcher_assign(struct dispatcher *dispatcher, uint64_t wanted, unsigned workers,
                       struct assignment *out) {
    const struct job *job = dispatcher->jobs[0];
    if (!job)
        return false;
    if (!dispatcher->position)
        dispatcher->position = ledger_resume(&dispatcher->ledger, job);
    /* A job of one header must go round, or two fast cards would take it all from the rest. */
    const uint64_t fair_share = (job->last_nonce - job->first_nonce) / workers;
    if (job->coinbase.length == 0 && wanted > fair_share)
        wanted = fair_share + 1;
    struct stretch stretch;
    if (!position_take(dispatcher->position, job, wanted, &stretch))
        return false;
    *out = (struct assignment){
        .generation = dispatcher->generation,
        .job_id = job->id,
        .serial = ++dispatcher->last_serial,
        .roll = stretch.roll,
        .height = job->height,
        .first_nonce = stretch.first_nonce,
        .count = stretch.count,
        .exact_minimum = job->exact_minimum,
    };
    memcpy(out->target, job_search_target(job), sizeof out->target);
    job_write_header(job, dispatcher->algo, stretch.roll, out->header);
    return true;
}
