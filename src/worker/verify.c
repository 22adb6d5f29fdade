#include "src/worker/verify.h"

#include <stdlib.h>
#include <string.h>

#include "compat/clock.h"
#include "src/job/target.h"

/* One search of one batch, or of a part of it. */
struct pass {
    struct settler *settler;
    unsigned slot;
    const struct assignment *batch;
    struct nadir_work work;
    uint64_t first_nonce;
    uint32_t count;
    uint64_t bound;
};

static struct pass whole_batch(struct settler *settler, unsigned slot,
                               const struct assignment *batch) {
    return (struct pass){
        .settler = settler,
        .slot = slot,
        .batch = batch,
        .work = {sizeof(struct nadir_work), batch->header, batch->height, batch->serial},
        .first_nonce = batch->first_nonce,
        .count = (uint32_t)batch->count,
        .bound = algo_score(settler->session.algo, batch->target),
    };
}

static bool start(const struct pass *pass) {
    return pass->settler->slicer || session_start(&pass->settler->session, pass->slot, &pass->work,
                                                  pass->first_nonce, pass->count, pass->bound);
}

/* A cancelled pass may come back shorter. */
static bool await_outcome(struct pass *pass, struct nadir_outcome *outcome) {
    struct settler *settler = pass->settler;
    if (!settler->slicer)
        return session_finish(&settler->session, pass->slot, outcome);
    struct nadir_batch batch = {sizeof batch, &pass->work, pass->first_nonce, pass->count,
                                pass->bound};
    const bool searched = search_in_slices(settler->slicer, &settler->session, &batch,
                                           settler->backlog, pass->batch->generation, outcome);
    pass->count = batch.count;
    return searched;
}

static void send_report(const struct pass *pass, struct report *report) {
    report->generation = pass->batch->generation;
    pass->settler->job_id = pass->batch->job_id;
    pass->settler->send(pass->settler, report);
}

static bool judge(const struct pass *pass, const struct nadir_outcome *outcome, uint32_t offset,
                  struct finished_batch *finished) {
    struct session *session = &pass->settler->session;
    const struct assignment *batch = pass->batch;
    struct share share = {batch->job_id, batch->roll, .nonce = pass->first_nonce + offset};
    const bool is_minimum = offset == outcome->min_offset;
    const double since = is_minimum ? thread_cpu_seconds() : 0;
    if (!session_rehash(session, &pass->work, share.nonce, &share.digest))
        return false;
    if (is_minimum)
        pass->settler->rehash_seconds = thread_cpu_seconds() - since;
    const uint8_t *hash = share.digest.hash;
    const uint64_t score = algo_score(session->algo, hash);
    const bool as_claimed = is_minimum ? score == outcome->min_score : score <= pass->bound;
    if (offset >= pass->count || !as_claimed)
        send_report(pass, &(struct report){.kind = REPORT_WRONG, .wrong_nonce = share.nonce});
    if (offset >= pass->count) /* another batch's nonce: its share would be a duplicate */
        return true;

    if (target_compare(hash, batch->target) <= 0)
        send_report(pass, &(struct report){.kind = REPORT_SHARE, .share = share});
    if (as_claimed && (!finished->has_minimum || target_compare(hash, finished->min_hash) < 0)) {
        finished->has_minimum = true;
        finished->min_nonce = share.nonce;
        memcpy(finished->min_hash, hash, NADIR_HASH_BYTES);
    }
    return true;
}

static int compare_offsets(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Rehashes the minimum and every hit, once each and in order. */
static bool judge_all(const struct pass *pass, const struct nadir_outcome *outcome) {
    const size_t count = (size_t)outcome->hits_listed + 1;
    uint32_t *offsets = allocated(calloc(count, sizeof *offsets));
    for (size_t i = 0; i < count; i++)
        offsets[i] = i < outcome->hits_listed ? outcome->hits[i] : outcome->min_offset;
    qsort(offsets, count, sizeof *offsets, compare_offsets);

    struct report report = {
        .kind = REPORT_BATCH, .first_nonce = pass->first_nonce, .batch = {.hashes = pass->count}};
    bool judged = true;
    for (size_t i = 0; judged && i < count; i++)
        if (i == 0 || offsets[i] != offsets[i - 1])
            judged = judge(pass, outcome, offsets[i], &report.batch);
    free(offsets);
    if (judged)
        send_report(pass, &report);
    return judged;
}

static bool finish(struct pass *pass);

/* A damaged hit count looks like an overflow, but then the end of the list was never written. */
static bool check_overflow(const struct pass *pass, const struct nadir_outcome *outcome,
                           bool *is_real) {
    struct session *session = &pass->settler->session;
    *is_real = outcome->hit_count <= pass->count;
    uint64_t nonce = pass->first_nonce;
    if (*is_real && outcome->hits_listed > 0) {
        struct nadir_digest digest;
        nonce += outcome->hits[outcome->hits_listed - 1];
        if (!session_rehash(session, &pass->work, nonce, &digest))
            return false;
        *is_real = algo_score(session->algo, digest.hash) <= pass->bound;
    }
    if (!*is_real)
        send_report(pass, &(struct report){.kind = REPORT_WRONG, .wrong_nonce = nonce});
    return true;
}

/* The hit list overflowed. Its exact count says what size of part should fill it halfway. */
static bool search_in_parts(const struct pass *pass, const struct nadir_outcome *outcome) {
    if (pass->count == 1)
        return fail(&pass->settler->session.problem, "one nonce gave %u hits", outcome->hit_count);
    bool is_real;
    if (!check_overflow(pass, outcome, &is_real))
        return false;
    const uint64_t size =
        is_real ? (uint64_t)pass->count * outcome->hits_listed / outcome->hit_count / 2
                : (pass->count + 1) / 2;
    struct pass part = *pass;
    for (uint32_t left = pass->count; left > 0; left -= part.count) {
        part.count = size == 0 ? 1 : size < left ? (uint32_t)size : left;
        if (!start(&part) || !finish(&part))
            return false;
        part.first_nonce += part.count;
        /* Under a very easy target the parts can take minutes, so cancelled work ends here. */
        if (pass->settler->backlog->generation != pass->batch->generation)
            break;
    }
    return true;
}

static bool finish(struct pass *pass) {
    struct settler *settler = pass->settler;
    struct nadir_outcome outcome;
    if (!await_outcome(pass, &outcome))
        return false;
    if (outcome.hit_count > outcome.hits_listed)
        return search_in_parts(pass, &outcome);

    if (pass->batch->exact_minimum && outcome.min_score <= settler->best_score) {
        settler->best_score = outcome.min_score;
        if (outcome.min_score > pass->bound) { /* make hits of all that tie with it */
            struct pass again = *pass;
            again.bound = outcome.min_score;
            return start(&again) && finish(&again);
        }
    }
    return judge_all(pass, &outcome);
}

bool settle_needs_preparing(struct settler *settler, const struct assignment *batch) {
    const struct pass pass = whole_batch(settler, 0, batch);
    return session_needs_preparing(&settler->session, &pass.work, pass.first_nonce, pass.count);
}

bool settle_prepare(struct settler *settler, const struct assignment *batch) {
    const struct pass pass = whole_batch(settler, 0, batch);
    return session_prepare(&settler->session, &pass.work, pass.first_nonce, pass.count);
}

bool settle_start(struct settler *settler, unsigned slot, const struct assignment *batch) {
    const struct pass pass = whole_batch(settler, slot, batch);
    return start(&pass);
}

bool settle_finish(struct settler *settler, unsigned slot, const struct assignment *batch) {
    struct pass pass = whole_batch(settler, slot, batch);
    return finish(&pass);
}
