#include "src/supervisor/assign.h"

#include "compat/clock.h"
#include "src/base/log.h"
#include "src/supervisor/state.h"

enum {
    BATCHES_PER_ASSIGNMENT = 16, /* for each thread; a worker holds one assignment in reserve */
    LAST_BATCHES = 3,
};

static void note_exhaustion(struct supervisor *supervisor) {
    const struct job *job = supervisor->dispatcher.jobs[0];
    if (!job || job->id == supervisor->exhausted_job_id)
        return;
    supervisor->exhausted_job_id = job->id;
    if (supervisor->source->exhausted)
        supervisor->source->exhausted(supervisor->source);
    else
        log_line(LOG_WARNING, "Every header of this job is used up; idle until the next");
}

static void cancel_outdated(struct worker *worker) {
    struct life *life = &worker->life;
    const uint64_t generation = worker->supervisor->dispatcher.generation;
    if (life->generation == generation)
        return;
    life->switched_at = life->unfinished > 0 ? seconds_now() : 0;
    life->generation = generation;
    life->unfinished = 0;
    child_send(&worker->process, &(struct assignment){.generation = generation},
               sizeof(struct assignment));
}

/* Sends one assignment if the worker is running low, and says whether it did. A hot card finishes
 * what it holds, as a scan must miss no nonce. */
static bool feed(struct worker *worker) {
    struct supervisor *supervisor = worker->supervisor;
    struct life *life = &worker->life;
    if (!life->ready || child_is_behind(&worker->process))
        return false;
    cancel_outdated(worker);
    const uint64_t round = (uint64_t)worker->status.batch_size * worker->device->threads;
    const uint64_t size = round * BATCHES_PER_ASSIGNMENT;
    if (supervisor->phase != MINING || worker->cooling || life->unfinished > size ||
        child_is_behind(&worker->process))
        return false;
    struct assignment assignment;
    if (!dispatcher_assign(&supervisor->dispatcher, size, supervisor->board->plan->count,
                           &assignment)) {
        /* Not sooner, since a new job cancels what the workers still hold. */
        if (life->unfinished <= round * LAST_BATCHES)
            note_exhaustion(supervisor);
        return false;
    }
    life->unfinished += assignment.count;
    life->newest_job_id = assignment.job_id;
    if (life->oldest_job_id == 0)
        life->oldest_job_id = assignment.job_id;
    child_send(&worker->process, &assignment, sizeof assignment);
    return true;
}

static bool may_have_shares_to_come(void *owner, uint64_t job_id) {
    const struct supervisor *supervisor = owner;
    for (const struct worker *at = supervisor->workers; at < supervisor->workers_end; at++)
        if (at->process.running && job_id >= at->life.oldest_job_id &&
            job_id <= at->life.newest_job_id)
            return true;
    return false;
}

void feed_workers(struct supervisor *supervisor) {
    uint64_t generation;
    bool fed;
    do { /* a source may answer exhaustion with a new job */
        generation = supervisor->dispatcher.generation;
        fed = false;
        FOR_EACH_WORKER (worker, supervisor)
            fed |= feed(worker);
    } while (fed || generation != supervisor->dispatcher.generation);
    dispatcher_free_finished(&supervisor->dispatcher, may_have_shares_to_come, supervisor);
}
