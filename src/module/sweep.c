#include "src/module/sweep.h"

#include <inttypes.h>
#include <stdlib.h>

bool sweep_extend(struct sweep *sweep, struct session *session, uint32_t nonces) {
    for (; nonces > 0; nonces--, sweep->count++) {
        struct nadir_digest digest;
        if (!session_rehash(session, &sweep->work, sweep->first_nonce + sweep->count, &digest))
            return false;
        const uint64_t score = algo_score(session->algo, digest.hash);
        bytes_append(&sweep->scores, &score, sizeof score);
    }
    return true;
}

uint64_t sweep_score(const struct sweep *sweep, uint32_t offset) {
    return ((const uint64_t *)sweep->scores.data)[offset];
}

static bool lists_its_hits(const struct sweep *sweep, struct session *session, uint32_t count,
                           uint64_t bound, const struct nadir_outcome *outcome) {
    uint32_t *times_listed = allocated(calloc(count, sizeof *times_listed));
    for (uint32_t i = 0; i < outcome->hits_listed; i++)
        if (outcome->hits[i] < count)
            times_listed[outcome->hits[i]]++;
    const bool overflows =
        outcome->hits_listed >= SWEEP_NONCES && outcome->hit_count > outcome->hits_listed;
    bool is_right = true;
    for (uint32_t offset = 0; is_right && offset < count; offset++) {
        const bool is_hit = sweep_score(sweep, offset) <= bound;
        is_right = times_listed[offset] == is_hit || (overflows && times_listed[offset] == 0) ||
                   fail(&session->problem, "nonce %" PRIu64 " is listed %u times, not %d",
                        sweep->first_nonce + offset, times_listed[offset], is_hit);
    }
    free(times_listed);
    return is_right;
}

bool sweep_agrees(const struct sweep *sweep, struct session *session, uint32_t count,
                  uint64_t bound, const struct nadir_outcome *outcome) {
    if (!lists_its_hits(sweep, session, count, bound, outcome))
        return false;
    uint32_t hits = 0;
    uint32_t lowest = 0;
    for (uint32_t offset = 0; offset < count; offset++) {
        hits += sweep_score(sweep, offset) <= bound;
        lowest = sweep_score(sweep, offset) < sweep_score(sweep, lowest) ? offset : lowest;
    }
    if (outcome->hit_count != hits)
        return fail(&session->problem, "%u hits are counted, not %u", outcome->hit_count, hits);
    return (outcome->min_offset == lowest && outcome->min_score == sweep_score(sweep, lowest)) ||
           fail(&session->problem, "the minimum is wrong");
}
