#include "src/pool/failover.h"

#include <inttypes.h>

#include "src/base/invariant.h"

/* A pool that has been left stays connected at least this long, for the last batches' shares. */
#define LINGER_SECONDS 1.0
/* Another program may have held the cards' memory, so an unfit pool is not left out for good. */
#define UNFIT_SECONDS 1800.0

#define FOR_EACH_POOL(each, failover)                                                              \
    for (struct pool * (each) = (failover)->pools; (each) < (failover)->pools + (failover)->count; \
         (each)++)

unsigned failover_count_enabled(const struct failover *failover) {
    unsigned enabled = 0;
    for (unsigned i = 0; i < failover->count; i++)
        enabled += !failover->pools[i].config.disabled;
    return enabled;
}

unsigned failover_next_enabled(const struct failover *failover, unsigned index) {
    INVARIANT(failover_count_enabled(failover) > 0);
    do
        index = (index + 1) % failover->count;
    while (failover->pools[index].config.disabled);
    return index;
}

static bool may_be_used(const struct pool *pool, double now) {
    return !pool->config.disabled && now >= pool->unfit_until;
}

static uint64_t verdicts_of(const struct pool *pool) {
    return pool_shares(pool)->accepted + pool_shares(pool)->rejected;
}

static void begin_turn(struct failover *failover) {
    failover->turn_began = 0;
    failover->verdicts_before_turn = verdicts_of(&failover->pools[failover->current]);
}

static void make_current(struct failover *failover, unsigned index) {
    if (index == failover->current)
        return;
    struct pool *left = &failover->pools[failover->current];
    struct pool *pool = &failover->pools[index];
    log_line(LOG_NOTICE, "Switch to pool %u: %s", index, pool->status.name);
    left->is_current = false;
    pool_refresh(left);
    failover->current = index;
    begin_turn(failover);
    pool->is_current = true;
    pool_refresh(pool);
}

void failover_keep_open(struct failover *failover, unsigned index, double now) {
    struct pool *pool = &failover->pools[index];
    failover->needed_at[index] = now;
    /* This stays set once the backups have been left out, so that the run does not end then. */
    pool->retry.has_backups |= failover_count_enabled(failover) > 1;
    failover->open(failover, pool, now);
}

/* Returns the first pool in the order that has work or has not yet failed to get any, or -1. */
static int find_best(struct failover *failover, double now) {
    for (unsigned place = 0; place <= failover->count; place++) {
        const unsigned index = place == 0 ? failover->preferred
                                          : (failover->first_backup + place - 1) % failover->count;
        struct pool *pool = &failover->pools[index];
        if (!may_be_used(pool, now))
            continue;
        failover_keep_open(failover, index, now);
        pool_refresh(pool);
        if (!pool->paused && !pool->retry.down)
            return (int)index;
    }
    return -1;
}

/* With nothing else to mine on, a pool need not sit out the long pause of a relapse. Its link is
 * closed, so that the next review opens it afresh. */
static void cut_pauses_short(struct failover *failover, double now) {
    FOR_EACH_POOL (pool, failover)
        if (retry_is_held_back(&pool->retry, now) && !pool_awaits_verdict(pool))
            pool_close_link(pool);
}

static bool has_shares_to_come(struct failover *failover, const struct pool *pool, double now) {
    const double unneeded = now - failover->needed_at[pool->index];
    return unneeded <= LINGER_SECONDS ||
           (unneeded <= failover->longest_batch_seconds &&
            failover->sink->expects_shares(failover->sink, pool->link_serial));
}

static void close_unneeded(struct failover *failover, double now) {
    FOR_EACH_POOL (pool, failover) {
        INVARIANT(pool->is_current == (pool->index == failover->current));
        INVARIANT(pool->is_current || !pool->is_mined);
        pool->other_is_mined = !pool->is_current && failover->pools[failover->current].is_mined;
        if (!has_shares_to_come(failover, pool, now) && !pool_awaits_verdict(pool))
            pool_stand_by(pool);
    }
}

/* When a backup's turn ends, a preferred pool without limits keeps its place. */
static void rotate_when_due(struct failover *failover, double now) {
    const struct pool *pool = &failover->pools[failover->current];
    const struct mining_limits limits = pool->config.limits;
    const int64_t verdicts = (int64_t)(verdicts_of(pool) - failover->verdicts_before_turn);
    if (limits.seconds > 0 && failover->turn_began > 0 &&
        now - failover->turn_began >= (double)limits.seconds)
        log_line(LOG_INFO, "Pool mining timeout of %" PRId64 "s reached, rotate...",
                 limits.seconds);
    else if (limits.shares > 0 && verdicts >= limits.shares)
        log_line(LOG_INFO, "Pool shares limit of %" PRId64 " reached, rotate...", limits.shares);
    else
        return;
    failover->first_backup = failover_next_enabled(failover, failover->current);
    const struct mining_limits of_preferred = failover->pools[failover->preferred].config.limits;
    if (of_preferred.seconds > 0 || of_preferred.shares > 0)
        failover->preferred = failover->first_backup;
    begin_turn(failover);
}

/* A pool that has been given up ends the run only if it is the last. Returns false then. */
static bool disable_those_given_up(struct failover *failover) {
    FOR_EACH_POOL (pool, failover) {
        if (pool->ending == STATUS_OK || pool->config.disabled)
            continue;
        if (failover_count_enabled(failover) == 1) {
            failover->sink->stop(failover->sink, pool->ending);
            return false;
        }
        log_line(LOG_ERROR, "%s is left out for the rest of the run", pool->status.name);
        pool->config.disabled = true;
    }
    return true;
}

void failover_review(struct failover *failover, double now) {
    struct pool *current = &failover->pools[failover->current];
    *(current->is_mined ? &current->status.mining_seconds : &current->status.wait_seconds) +=
        now - failover->reviewed_at;
    failover->reviewed_at = now;
    if (!disable_those_given_up(failover))
        return;
    rotate_when_due(failover, now);

    const int best = find_best(failover, now);
    pool_refresh(current);
    if (best >= 0 && (pool_has_work(&failover->pools[best]) || !pool_has_work(current)))
        make_current(failover, (unsigned)best);
    else if (pool_has_work(current)) /* it is mined on until the better one has work too */
        failover->needed_at[failover->current] = now;
    else
        cut_pauses_short(failover, now);
    close_unneeded(failover, now);
}

void failover_start(struct failover *failover, double now) {
    const unsigned first = failover_next_enabled(failover, failover->count - 1);
    failover->preferred = failover->first_backup = failover->current = first;
    failover->pools[first].is_current = true;
    failover->reviewed_at = now;
    failover_keep_open(failover, first, now);
}

void failover_note_batch(struct failover *failover, double now) {
    if (failover->turn_began == 0 && failover->pools[failover->current].is_mined)
        failover->turn_began = now;
}

void failover_prefer(struct failover *failover, unsigned index, double now) {
    struct pool *pool = &failover->pools[index];
    failover->preferred = failover->first_backup = index;
    pool->unfit_until = 0;
    if (pool->retry.down && !pool_awaits_verdict(pool))
        pool_stand_by(pool);
    failover_review(failover, now);
}

void failover_note_replacement(struct failover *failover, unsigned index) {
    failover->pools[index].is_current = index == failover->current;
    if (index == failover->current)
        begin_turn(failover);
}

bool failover_leave_unfit(struct failover *failover, const char *reason, double now) {
    struct pool *current = &failover->pools[failover->current];
    bool has_other = false;
    FOR_EACH_POOL (other, failover)
        has_other |= other != current && may_be_used(other, now);
    if (!has_other)
        return false;
    log_line(LOG_ERROR, "The work of %s fits no card (%s), so it is left out for %s",
             current->status.name, reason, format_duration(UNFIT_SECONDS).text);
    current->unfit_until = now + UNFIT_SECONDS;
    pool_stand_by(current);
    return true;
}
