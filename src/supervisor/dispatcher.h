/* The jobs that are still valid, and the cutting of the newest into assignments. */
#ifndef NADIR_SUPERVISOR_DISPATCHER_H
#define NADIR_SUPERVISOR_DISPATCHER_H

#include "src/job/nonce_allocator.h"
#include "src/worker/messages.h"

enum { LIVE_JOBS = 32, PAST_JOBS = 8 };

/* A job that is no longer hashed, but of which shares may still come in. */
struct past_job {
    struct job *job;
    bool suspended; /* rather than ended */
};

/* Zero, with `algo` set, is one with no job. */
struct dispatcher {
    const struct algo *algo;
    struct job *jobs[LIVE_JOBS]; /* newest first */
    struct position *position;   /* in jobs[0], once some of it is handed out */
    uint64_t generation;         /* moves on whenever assignments in hand are outdated */
    uint64_t last_job_id, last_serial;
    struct past_job past[PAST_JOBS]; /* newest first */
    struct ledger ledger;
};

/* Takes the job. */
void dispatcher_add(struct dispatcher *dispatcher, struct job *job);
/* Moves the jobs into the past. */
void dispatcher_retire_jobs(struct dispatcher *dispatcher, bool suspended);
/* Frees every job. */
void dispatcher_drop_jobs(struct dispatcher *dispatcher);
/* Frees the jobs, other than the newest, that are not needed any more. One may hold a whole block.
 */
void dispatcher_free_finished(struct dispatcher *dispatcher,
                              bool (*is_needed)(void *owner, uint64_t job_id), void *owner);
void dispatcher_retarget(struct dispatcher *dispatcher, const struct job *copy);
/* NULL if the job is no longer valid. */
const struct job *dispatcher_find(const struct dispatcher *dispatcher, uint64_t job_id);
const struct past_job *dispatcher_find_past(const struct dispatcher *dispatcher, uint64_t job_id);
/* For one of that many workers. False if there is no job, or nothing is left of it. */
bool dispatcher_assign(struct dispatcher *dispatcher, uint64_t wanted, unsigned workers,
                       struct assignment *out);

#endif
