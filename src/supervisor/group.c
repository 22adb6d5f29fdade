#include "src/supervisor/group.h"

#include <inttypes.h>

#include "src/base/log.h"
#include "src/supervisor/state.h"

static void log_verdict(const struct supervisor *supervisor, struct share_summary share,
                        const char *rejection) {
    const struct share_counts *shares = &supervisor->board->shares;
    const uint64_t judged = shares->accepted + shares->rejected;
    char cheer[48] = "(yes!)";
    if (rejection)
        snprintf(cheer, sizeof cheer, "(booooo)");
    else if (share.solves_block)
        snprintf(cheer, sizeof cheer, "(yay!!!) solved: %" PRIu64, shares->solved);
    char measure[128];
    if (supervisor->options->hide_diff)
        snprintf(measure, sizeof measure, "%.2f%%",
                 100 * (double)shares->accepted / (double)judged);
    else
        snprintf(measure, sizeof measure, "diff %.3f", share.difficulty);
    log_line(rejection ? LOG_WARNING : LOG_SUCCESS, "accepted: %" PRIu64 "/%" PRIu64 " (%s), %s %s",
             shares->accepted, judged, measure,
             format_rate(scoreboard_rate(supervisor->board)).text, cheer);
    if (rejection && *rejection)
        log_line(LOG_WARNING, "reject reason: %s", rejection);
}

static void on_job(struct sink *sink, struct job *job, bool clean) {
    struct supervisor *supervisor = (struct supervisor *)sink;
    struct dispatcher *dispatcher = &supervisor->dispatcher;
    if (job->source_serial != supervisor->intake.source_serial)
        crew_retry_small_cards(supervisor);
    supervisor->intake.source_serial = job->source_serial;
    if (clean)
        dispatcher_retire_jobs(dispatcher, false);
    dispatcher_add(dispatcher, job);
}

static void on_retarget(struct sink *sink, const struct job *job) {
    dispatcher_retarget(&((struct supervisor *)sink)->dispatcher, job);
}

static void on_idle(struct sink *sink) {
    dispatcher_retire_jobs(&((struct supervisor *)sink)->dispatcher, false);
}

static void on_suspend(struct sink *sink) {
    dispatcher_retire_jobs(&((struct supervisor *)sink)->dispatcher, true);
}

static void on_write_off(struct sink *sink, enum write_off kind, uint64_t shares) {
    count_write_off(&((struct supervisor *)sink)->board->shares, kind, shares);
}

static bool at_shares_limit(const struct supervisor *supervisor) {
    const struct share_counts *shares = &supervisor->board->shares;
    const uint64_t limit = (uint64_t)supervisor->options->shares_limit;
    return limit > 0 && shares->accepted + shares->rejected == limit;
}

static void on_verdict(struct sink *sink, struct share_summary share, const char *rejection) {
    struct supervisor *supervisor = (struct supervisor *)sink;
    if (at_shares_limit(supervisor)) { /* the run ended there */
        on_write_off(sink, SHARE_UNANSWERED, 1);
        return;
    }
    count_verdict(&supervisor->board->shares, share, !rejection);
    log_verdict(supervisor, share, rejection);
    if (at_shares_limit(supervisor)) {
        log_line(LOG_INFO, "Mining shares limit reached, exiting");
        supervisor_stop(supervisor, STATUS_OK);
    }
}

static void on_use_algo(struct sink *sink, const struct algo *algo) {
    supervisor_use_algo((struct supervisor *)sink, algo);
}

static void on_stop(struct sink *sink, enum status status) {
    supervisor_stop((struct supervisor *)sink, status);
}

static double on_hashrate(struct sink *sink) {
    return scoreboard_rate(((struct supervisor *)sink)->board);
}

static bool expects_shares(struct sink *sink, uint64_t source_serial) {
    const struct past_job *past = ((struct supervisor *)sink)->dispatcher.past;
    for (size_t i = 0; i < PAST_JOBS && past[i].job; i++)
        if (past[i].suspended && past[i].job->source_serial == source_serial)
            return true;
    return false;
}

void sink_open(struct supervisor *supervisor) {
    supervisor->intake.sink = (struct sink){.job = on_job,
                                            .retarget = on_retarget,
                                            .idle = on_idle,
                                            .verdict = on_verdict,
                                            .stop = on_stop,
                                            .hashrate = on_hashrate,
                                            .expects_shares = expects_shares,
                                            .suspend = on_suspend,
                                            .write_off = on_write_off,
                                            .use_algo = on_use_algo};
}

static bool is_wanted(struct supervisor *supervisor, const struct job *job,
                      const struct share *share) {
    struct source *source = supervisor->source;
    if (supervisor->phase == STOPPING) /* too late for a verdict, but a block can still be saved */
        return job && summarize_share(job, share).solves_block;
    if (!job)
        return true;
    return source->is_share ? source->is_share(source, job, share) : meets_target(job, share);
}

bool sink_share(struct supervisor *supervisor, const struct share *share) {
    struct source *source = supervisor->source;
    const struct past_job *past = dispatcher_find_past(&supervisor->dispatcher, share->job_id);
    const struct job *job =
        past ? past->job : dispatcher_find(&supervisor->dispatcher, share->job_id);
    if (!is_wanted(supervisor, job, share))
        return false;
    count_found(&supervisor->board->shares);
    if (job && (!past || past->suspended || supervisor->options->submit_stale)) {
        source->submit(source, job, share);
        sink_pace_workers(supervisor);
        return true;
    }
    log_line(LOG_DEBUG, "a share was found after its job had ended");
    count_write_off(&supervisor->board->shares, SHARE_STALE, 1);
    if (source->missed)
        source->missed(source, job);
    return true;
}

void sink_pace_workers(struct supervisor *supervisor) {
    struct source *source = supervisor->source;
    const bool congested = source->congested && source->congested(source);
    FOR_EACH_WORKER (worker, supervisor)
        child_pause(&worker->process, congested);
}

void sink_tick(struct supervisor *supervisor, double now) {
    const int64_t time_limit = supervisor->options->time_limit;
    const double since = supervisor->hashing_since;
    if (time_limit > 0 && since > 0 && now - since >= (double)time_limit) {
        log_line(LOG_INFO, "Mining timeout of %" PRId64 "s reached, exiting", time_limit);
        supervisor_drain(supervisor);
    }
}
