/* Keeps the jobs of which shares may still come in, and cuts the newest into assignments. */
#ifndef NADIR_SUPERVISOR_DISPATCHER_H
#define NADIR_SUPERVISOR_DISPATCHER_H

#include "src/job/nonce_allocator.h"
#include "src/worker/messages.h"

enum { KEPT_JOBS = 40 };

struct issued_job {
    struct job *job;
    uint64_t id; /* counts from 1 */
    enum job_state state;
};

/* A struct of zeros is one without a job. */
struct dispatcher {
    struct issued_job jobs[KEPT_JOBS]; /* newest first */
    size_t count;
    struct job_position *position; /* in the newest job, once some of it has been handed out */
    uint64_t generation;           /* goes up whenever the workers should drop what they hold */
    uint64_t last_job_id, last_serial;
    struct nonce_allocator allocator;
};

void dispatcher_add(struct dispatcher *dispatcher, struct job *job);
/* Puts every live job into that state. */
void dispatcher_withdraw(struct dispatcher *dispatcher, enum job_state state);
/* Has the workers drop what they hold. */
void dispatcher_cancel(struct dispatcher *dispatcher);
void dispatcher_drop_jobs(struct dispatcher *dispatcher);
/* Lets go of the jobs, other than the current one, that are not needed. Each may hold a block. */
void dispatcher_drop_finished(struct dispatcher *dispatcher,
                              bool (*is_needed)(void *owner, uint64_t job_id), void *owner);

/* These return NULL if there is none. The current job is the newest, if that is live. */
const struct issued_job *dispatcher_current(const struct dispatcher *dispatcher);
const struct issued_job *dispatcher_find(const struct dispatcher *dispatcher, uint64_t job_id);

/* Makes an assignment for one of that many workers. False if no job has any nonce left. */
bool dispatcher_assign(struct dispatcher *dispatcher, uint64_t wanted, unsigned workers,
                       struct assignment *out);

#endif
