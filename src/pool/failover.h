/* Chooses the pool to mine on: the first that has work, in the order of preference. Those before it
 * stay open, to be returned to. It opens no socket and reads no clock: its owner does both. */
#ifndef NADIR_POOL_FAILOVER_H
#define NADIR_POOL_FAILOVER_H

#include "src/pool/pool.h"

/* Set the first group, zero the rest, and call failover_start. */
struct failover {
    struct pool pools[MAX_POOLS];
    unsigned count;
    struct sink *sink;
    /* Gives the pool the link that it needs, unless it has that or cannot be opened yet. */
    void (*open)(struct failover *failover, struct pool *pool, double now);
    double longest_batch_seconds; /* for which a pool that was left may wait for its last shares */

    /* The order of preference is `preferred`, and then the others in a ring from `first_backup`. */
    unsigned preferred, first_backup;
    unsigned current;
    double needed_at[MAX_POOLS];
    double reviewed_at;
    /* A pool's own --time-limit and --shares-limit count from the start of its turn. */
    double turn_began; /* with its first finished batch; 0 before */
    uint64_t verdicts_before_turn;
};

unsigned failover_count_enabled(const struct failover *failover);
/* Returns the first pool after that one, in a ring, that is not disabled. */
unsigned failover_next_enabled(const struct failover *failover, unsigned index);

/* Opens the first pool that is not disabled. */
void failover_start(struct failover *failover, double now);
/* Opens, closes and switches pools as is due. Call it often, and after any pool's `on_change`. */
void failover_review(struct failover *failover, double now);
/* Has the pool opened, and keeps it so until shortly after the last such call. */
void failover_keep_open(struct failover *failover, unsigned index, double now);
void failover_note_batch(struct failover *failover, double now);

/* Puts that pool first in the order, and has it tried at once. */
void failover_prefer(struct failover *failover, unsigned index, double now);
/* For a pool that has just been put in the place of another. */
void failover_note_replacement(struct failover *failover, unsigned index);
/* Passes the current pool over for a while, since its work fits no device. Returns false if there
 * is no other to go to. */
bool failover_leave_unfit(struct failover *failover, const char *reason, double now);

#endif
