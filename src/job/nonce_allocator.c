#include "src/job/nonce_allocator.h"

#include <string.h>

static void move_to(struct position *position, const struct job *job, struct roll roll) {
    position->roll = roll;
    position->nonce = job->first_nonce;
    position->roll_spent = false;
}

struct position *ledger_resume(struct ledger *ledger, const struct job *job) {
    uint8_t fingerprint[NADIR_HASH_BYTES];
    job_fingerprint(job, fingerprint);

    /* Of the entries whose spent times meet the job's, the one that has got furthest. */
    struct position *match = NULL;
    struct position *oldest = ledger->entries;
    for (struct position *at = ledger->entries; at < ledger->entries + LEDGER_ENTRIES; at++) {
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
    match->last_used = ++ledger->clock;
    return match;
}

/* The least number above `bits` that lies within the mask, or 0. `bits` itself need not, since a
 * pool may change the mask under a job. */
static uint32_t next_version_bits(uint32_t bits, uint32_t mask) {
    for (uint32_t stray = bits & ~mask; stray; stray >>= 1)
        bits |= stray;
    return ((bits | ~mask) + 1) & mask;
}

/* Counts upwards in (time, version, extranonce), so no header comes twice. */
static bool roll_on(struct position *position, const struct job *job) {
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

bool position_take(struct position *position, const struct job *job, uint64_t wanted,
                   struct stretch *stretch) {
    const bool must_roll = position->roll_spent || position->roll.version_bits & ~job->version_mask;
    if (position->roll.time > job->last_time || (must_roll && !roll_on(position, job)))
        return false;
    const uint64_t more = job->last_nonce - position->nonce;
    position->roll_spent = wanted > more;
    *stretch = (struct stretch){position->roll, position->nonce, wanted > more ? more + 1 : wanted};
    position->nonce += stretch->count;
    return true;
}
