/* A conversation's shares, from being sent to their verdicts. */
#include <inttypes.h>
#include <math.h>

#include "src/protocol/core/dialect.h"
#include "src/protocol/core/message.h"
#include "src/protocol/core/rejection.h"

enum {
    SHARE_WINDOW = 256,
    MOST_UNKNOWN_LOGINS = 3,
    MOST_REFUSALS = 100, /* however quickly they come, as pools ban for some hundreds */
};
#define WINDOW_PATIENCE_SECONDS 2.0
#define VERDICT_PATIENCE_SECONDS 120.0
/* A run must also last, since a fast rig has many shares under way at any new block. */
#define FRUITLESS_SECONDS 30.0
#define REFUSING_SECONDS 10.0
#define ROUNDING 1.001

/* Of the share that was sent after that many others. */
static size_t slot_of(json_int_t earlier) {
    return (size_t)((FIRST_SHARE_ID + earlier) % STRATUM_MAX_PENDING);
}

static void lengthen(struct streak *streak, double now) {
    if (streak->shares++ == 0)
        streak->since = now;
    streak->last = now;
}

static void follow_factor(struct conversation *talk) {
    if (talk->dialect->follow_factor)
        talk->dialect->follow_factor(talk);
}

bool conversation_wants(const struct conversation *talk, const struct job *job,
                        const struct share *share) {
    const struct share_summary hit = summarize_share(job, share);
    if (!meets_target(job, share))
        return job->connection_serial == talk->serial &&
               factor_search_wants_probe(talk->factor, hit);
    return hit.factor <= talk->factor->factor ||
           hit.difficulty * talk->factor->factor / hit.factor >= hit.target_difficulty;
}

static void close_oldest(struct conversation *talk) {
    struct pending_share *share = &talk->pending[slot_of(talk->shares_closed++)];
    if (share->id == 0)
        return;
    share->id = 0;
    talk->unanswered--;
    talk->sink->write_off(talk->sink, SHARE_UNANSWERED, 1);
}

void conversation_submit(struct conversation *talk, const struct job *job,
                         const struct share *share, double now) {
    if (share->roll.version_bits & ~talk->version_mask) { /* the mask has shrunk since */
        talk->sink->write_off(talk->sink, SHARE_STALE, 1);
        return;
    }
    if (talk->shares_sent - talk->shares_closed == STRATUM_MAX_PENDING)
        close_oldest(talk);
    const json_int_t id = FIRST_SHARE_ID + talk->shares_sent;
    struct share_summary summary = summarize_share(job, share);
    summary.is_probe = !meets_target(job, share);
    if (summary.is_probe) {
        summary.work *= summary.difficulty / summary.target_difficulty;
        factor_search_note_probe(talk->factor);
    }
    talk->pending[slot_of(talk->shares_sent++)] = (struct pending_share){id, now, summary};
    talk->unanswered++;
    lengthen(&talk->fruitless.unanswered, now);
    conversation_send(talk, talk->dialect->write_share(talk, id, job, share));
    if (summary.is_probe)
        follow_factor(talk);
}

static void note_verdict(struct fruitless_run *run, struct share_summary share, const char *refusal,
                         double now) {
    run->unanswered.shares = 0;
    if (!refusal) {
        *run = (struct fruitless_run){0};
    } else if (!share.is_probe) {
        lengthen(means_stale(refusal) ? &run->stale : &run->refused, now);
        run->unknown_login += means_unknown_login(refusal);
    }
}

void conversation_verdict(struct conversation *talk, const json_t *answer) {
    const double number = id_of(answer);
    if (!(number >= FIRST_SHARE_ID && number < (double)(FIRST_SHARE_ID + talk->shares_sent)))
        return;
    const json_int_t id = (json_int_t)number;
    struct pending_share *share = &talk->pending[slot_of(id - FIRST_SHARE_ID)];
    if (share->id != id)
        return;
    share->id = 0;
    talk->unanswered--;
    talk->ping_seconds = talk->now - share->sent_at;
    const char *refusal = refusal_in(answer);
    talk->has_accepted |= !refusal;
    note_verdict(&talk->fruitless, share->summary, refusal, talk->now);
    talk->sink->verdict(talk->sink, share->summary, refusal);
    if (talk->factor->is_on) {
        /* If the difficulty has risen since it was sent, it was too late and not too easy. */
        const bool was_outdated =
            refusal && talk->difficulty > ROUNDING * share->summary.target_difficulty;
        factor_search_note_verdict(talk->factor, share->summary, was_outdated ? "stale" : refusal);
        follow_factor(talk);
    }
}

bool conversation_congested(const struct conversation *talk, double now) {
    const json_int_t window = factor_search_is_in_doubt(talk->factor) ? 1 : SHARE_WINDOW;
    if (talk->shares_sent < window)
        return false;
    const struct pending_share *oldest = &talk->pending[slot_of(talk->shares_sent - window)];
    return oldest->id != 0 && now - oldest->sent_at < WINDOW_PATIENCE_SECONDS;
}

static bool has_lasted(const struct conversation *talk, const struct streak *streak, double until,
                       double seconds) {
    return streak->shares >= LONGEST_FRUITLESS_RUN &&
           until - streak->since >= fmin(seconds, (double)talk->options->timeout);
}

bool conversation_watch_shares(struct conversation *talk, double now) {
    while (talk->shares_closed < talk->shares_sent &&
           now - talk->pending[slot_of(talk->shares_closed)].sent_at >= VERDICT_PATIENCE_SECONDS)
        close_oldest(talk);

    const struct fruitless_run *run = &talk->fruitless;
    if (has_lasted(talk, &run->unanswered, now, FRUITLESS_SECONDS))
        return fail(&talk->ending, "the pool has answered none of the last %" PRIu64 " shares",
                    run->unanswered.shares);
    if (has_lasted(talk, &run->stale, run->stale.last, FRUITLESS_SECONDS))
        return fail(&talk->ending, "the pool has called the last %" PRIu64 " shares stale",
                    run->stale.shares);
    talk->refuses_shares = run->unknown_login >= MOST_UNKNOWN_LOGINS ||
                           run->refused.shares >= MOST_REFUSALS ||
                           has_lasted(talk, &run->refused, run->refused.last, REFUSING_SECONDS);
    return !talk->refuses_shares ||
           fail(&talk->ending, "the pool has refused the last %" PRIu64 " shares",
                run->refused.shares + run->stale.shares);
}
