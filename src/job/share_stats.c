#include "src/job/share_stats.h"

void count_found(struct share_counts *counts) {
    counts->found++;
    counts->in_flight++;
}

void count_verdict(struct share_counts *counts, struct share_summary share, bool accepted) {
    counts->in_flight--;
    if (!accepted) {
        counts->rejected++;
        return;
    }
    counts->accepted++;
    counts->solved += share.solves_block;
    counts->accepted_work += share.work;
    counts->accepted_work_squares += share.work * share.work;
    if (share.difficulty > counts->best_difficulty)
        counts->best_difficulty = share.difficulty;
}

void count_write_off(struct share_counts *counts, enum write_off kind, uint64_t shares) {
    uint64_t *const totals[] = {[SHARE_STALE] = &counts->stale,
                                [SHARE_UNANSWERED] = &counts->unanswered,
                                [SHARE_LOST] = &counts->lost};
    counts->in_flight -= shares;
    *totals[kind] += shares;
}

const char *pool_state_name(enum pool_state state) {
    static const char *const names[] = {
        [POOL_STANDBY] = "standby", [POOL_CONNECTING] = "connecting",
        [POOL_MINING] = "mining",   [POOL_PAUSED] = "paused",
        [POOL_DOWN] = "down",       [POOL_DISABLED] = "disabled",
    };
    return names[state];
}
