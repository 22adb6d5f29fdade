/* Hands out each nonce of each header once. Pools resend, rename and return to jobs, also over a
 * new connection, so a job's position is kept by what it hashes and not by its name. */
#ifndef NADIR_JOB_NONCE_ALLOCATOR_H
#define NADIR_JOB_NONCE_ALLOCATOR_H

#include "src/job/job.h"

enum { REMEMBERED_JOBS = 1024 };

/* How far a job has been handed out. */
struct job_position {
    uint8_t fingerprint[NADIR_HASH_BYTES];
    uint64_t last_used;
    uint32_t first_time; /* the headers from this time up to `roll` are used up */
    struct roll roll;
    struct nonce_range left; /* of that roll's header */
};

/* A struct of zeros is an empty one. When full, it forgets the job that was resumed longest ago. */
struct nonce_allocator {
    struct job_position positions[REMEMBERED_JOBS];
    uint64_t clock;
};

/* Finds the job's position, or starts one. The result is valid until the next call. */
struct job_position *allocator_resume(struct nonce_allocator *allocator, const struct job *job);

/* Takes up to `wanted` nonces of one header, whose roll is then `position->roll`. The range is
 * empty when the job has none left. */
struct nonce_range position_take(struct job_position *position, const struct job *job,
                                 uint64_t wanted);

#endif
