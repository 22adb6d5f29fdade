#include "src/job/nonce_allocator.h"

#include <string.h>

#include "src/base/invariant.h"

static void move_to(struct job_position *position, const struct job *job, struct roll roll) {
    position->roll = roll;
    position->left = job->nonces;
}

struct job_position *allocator_resume(struct nonce_allocator *allocator, const struct job *job) {
    uint8_t fingerprint[NADIR_HASH_BYTES];
    job_fingerprint(job, fingerprint);

    /* Several positions may have times that overlap the job's. The furthest one counts. */
    struct job_position *match = NULL;
    struct job_position *oldest = allocator->positions;
    for (struct job_position *at = allocator->positions;
         at < allocator->positions + REMEMBERED_JOBS; at++) {
        if (at->last_used < oldest->last_used)
            oldest = at;
        if (memcmp(at->fingerprint, fingerprint, sizeof fingerprint) == 0 &&
            at->first_time <= job->last_time && at->roll.time >= job->first_time &&
            (!match || at->roll.time > match->roll.time))
            match = at;
    }
    if (!match) {
        match = oldest;
        memcpy(match->fingerprint, fingerprint, sizeof fingerprint);
        match->first_time = job->first_time;
        move_to(match, job, (struct roll){.time = job->first_time});
    }
    match->last_used = ++allocator->clock;
    return match;
}

/* Returns the least number above `bits` that lies within the mask, or 0. `bits` itself may lie
 * outside it, since a pool may change the mask during a job. */
static uint32_t next_version_bits(uint32_t bits, uint32_t mask) {
    for (uint32_t stray = bits & ~mask; stray; stray >>= 1)
        bits |= stray;
    return ((bits | ~mask) + 1) & mask;
}

/* Counts upwards in (time, version, extranonce), so no header comes twice. */
static bool roll_on(struct job_position *position, const struct job *job) {
    const struct roll roll = position->roll;
    const uint32_t next_bits = next_version_bits(roll.version_bits, job->version_mask);
    if (roll.extranonce < job_last_extranonce(job) && !(roll.version_bits & ~job->version_mask))
        move_to(position, job, (struct roll){roll.extranonce + 1, roll.time, roll.version_bits});
    else if (next_bits)
        move_to(position, job, (struct roll){0, roll.time, next_bits});
    else if (roll.time < job->last_time)
        move_to(position, job, (struct roll){0, roll.time + 1, 0});
    else
        return false;
    return true;
}

struct nonce_range position_take(struct job_position *position, const struct job *job,
                                 uint64_t wanted) {
    const bool must_roll =
        position->left.count == 0 || position->roll.version_bits & ~job->version_mask;
    if (position->roll.time > job->last_time || (must_roll && !roll_on(position, job)))
        return (struct nonce_range){0};
    INVARIANT(position->left.first - job->nonces.first + position->left.count == job->nonces.count);
    return nonces_take(&position->left, wanted);
}
