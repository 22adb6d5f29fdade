/* Hands out each nonce of each header once. Pools resend, rename and return to jobs, also over a
 * new connection, so the position is kept by what a job hashes and not by its name. */
#ifndef NADIR_JOB_NONCE_ALLOCATOR_H
#define NADIR_JOB_NONCE_ALLOCATOR_H

#include "src/job/job.h"

enum { LEDGER_ENTRIES = 1024 };

/* The first nonce not yet handed out. */
struct position {
    uint8_t fingerprint[NADIR_HASH_BYTES];
    uint64_t last_used;
    uint32_t first_time; /* headers from this time up to `roll` are spent */
    struct roll roll;
    uint64_t nonce;
    bool roll_spent; /* `nonce` cannot stand past the last of 64 bits */
};

/* Zero is the empty ledger. It forgets the job that was resumed longest ago. */
struct ledger {
    struct position entries[LEDGER_ENTRIES];
    uint64_t clock;
};

struct stretch {
    struct roll roll;
    uint64_t first_nonce, count;
};

/* The result is valid until the next call. */
struct position *ledger_resume(struct ledger *ledger, const struct job *job);

/* Takes up to `wanted` nonces of one header. False when the job has none left. */
bool position_take(struct position *position, const struct job *job, uint64_t wanted,
                   struct stretch *stretch);

#endif
