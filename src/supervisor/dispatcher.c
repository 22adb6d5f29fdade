#include "src/supervisor/dispatcher.h"

#include <string.h>

#include "src/base/invariant.h"

const struct issued_job *dispatcher_current(const struct dispatcher *dispatcher) {
    return dispatcher->count > 0 && dispatcher->jobs[0].state == JOB_LIVE ? dispatcher->jobs : NULL;
}

const struct issued_job *dispatcher_find(const struct dispatcher *dispatcher, uint64_t job_id) {
    for (size_t i = 0; i < dispatcher->count; i++)
        if (dispatcher->jobs[i].id == job_id)
            return &dispatcher->jobs[i];
    return NULL;
}

static void drop(struct dispatcher *dispatcher, size_t place) {
    struct issued_job *entry = &dispatcher->jobs[place];
    job_release(entry->job);
    memmove(entry, entry + 1, (--dispatcher->count - place) * sizeof *entry);
}

void dispatcher_cancel(struct dispatcher *dispatcher) { dispatcher->generation++; }

/* A job that nobody worked on has no shares to come, so a burst of jobs displaces no other. */
static void leave_current(struct dispatcher *dispatcher) {
    if (dispatcher_current(dispatcher) && !dispatcher->position)
        drop(dispatcher, 0);
    dispatcher->position = NULL;
    dispatcher_cancel(dispatcher);
}

/* A suspended job goes last, since its batch may yet bring a block for a node that was left. */
static void make_room(struct dispatcher *dispatcher) {
    size_t place = KEPT_JOBS - 1;
    while (place > 0 && dispatcher->jobs[place].state == JOB_SUSPENDED)
        place--;
    drop(dispatcher, place > 0 ? place : KEPT_JOBS - 1);
}

void dispatcher_add(struct dispatcher *dispatcher, struct job *job) {
    job_hold(job);
    leave_current(dispatcher);
    if (dispatcher->count == KEPT_JOBS)
        make_room(dispatcher);
    memmove(dispatcher->jobs + 1, dispatcher->jobs, dispatcher->count++ * sizeof *dispatcher->jobs);
    dispatcher->jobs[0] = (struct issued_job){job, ++dispatcher->last_job_id, JOB_LIVE};
}

void dispatcher_withdraw(struct dispatcher *dispatcher, enum job_state state) {
    INVARIANT(state != JOB_LIVE);
    leave_current(dispatcher);
    for (size_t i = 0; i < dispatcher->count; i++)
        if (dispatcher->jobs[i].state == JOB_LIVE)
            dispatcher->jobs[i].state = state;
}

void dispatcher_drop_jobs(struct dispatcher *dispatcher) {
    leave_current(dispatcher);
    while (dispatcher->count > 0)
        drop(dispatcher, dispatcher->count - 1);
}

void dispatcher_drop_finished(struct dispatcher *dispatcher,
                              bool (*is_needed)(void *owner, uint64_t job_id), void *owner) {
    const size_t kept = dispatcher_current(dispatcher) != NULL;
    for (size_t place = dispatcher->count; place-- > kept;)
        if (!is_needed(owner, dispatcher->jobs[place].id))
            drop(dispatcher, place);
}

bool dispatcher_assign(struct dispatcher *dispatcher, uint64_t wanted, unsigned workers,
                       struct assignment *out) {
    const struct issued_job *current = dispatcher_current(dispatcher);
    if (!current)
        return false;
    const struct job *job = current->job;
    if (!dispatcher->position)
        dispatcher->position = allocator_resume(&dispatcher->allocator, job);
    /* A job that cannot be rolled has few nonces, and two fast cards must not take them all. */
    const uint64_t fair_part = (job->nonces.count - 1) / workers + 1;
    if (!job->apply_roll && wanted > fair_part)
        wanted = fair_part;
    const struct nonce_range nonces = position_take(dispatcher->position, job, wanted);
    if (nonces.count == 0)
        return false;
    *out = (struct assignment){
        .generation = dispatcher->generation,
        .job_id = current->id,
        .serial = ++dispatcher->last_serial,
        .roll = dispatcher->position->roll,
        .height = job->height,
        .nonces = nonces,
        .exact_minimum = job->exact_minimum,
    };
    memcpy(out->target, job_search_target(job), sizeof out->target);
    job_write_header(job, out->roll, out->header);
    return true;
}
