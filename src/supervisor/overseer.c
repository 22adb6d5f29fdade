#include "src/supervisor/overseer.h"

#include "compat/clock.h"
#include "src/base/log.h"
#include "src/supervisor/state.h"

static struct supervisor *supervisor_of(struct overseer *overseer) {
    return (struct supervisor *)((char *)overseer - offsetof(struct supervisor, overseer));
}

static double per_second(const struct span *span, double amount, double now) {
    return span->since > 0 && now > span->since ? amount / (now - span->since) : 0;
}

static struct implied_rate implied_by_minima(const struct minima *minima, double counted_rate) {
    const double rate = counted_rate * minima_yield(minima);
    return (struct implied_rate){rate, rate > 0 ? rate * rate / (double)minima->count : 0,
                                 minima->count};
}

static void add_device(struct snapshot *snapshot, const struct worker *worker, double now) {
    struct device_status *status = &snapshot->devices[snapshot->device_count++];
    *status = worker_status(worker, now);
    status->average_rate =
        per_second(&worker->supervisor->span, (double)worker->meter->last.hashes, now);
    status->by_minima = implied_by_minima(&worker->minima, status->average_rate);
    snapshot->rate += status->rate;
    snapshot->average_rate += status->average_rate;
    snapshot->by_minima.rate += status->by_minima.rate;
    snapshot->by_minima.variance += status->by_minima.variance;
    snapshot->by_minima.samples += status->by_minima.samples;
}

static struct implied_rate implied_by_shares(const struct supervisor *supervisor, double now) {
    const struct span *span = &supervisor->span;
    const struct share_counts *shares = &supervisor->board->shares;
    if (span->since == 0)
        return (struct implied_rate){0};
    const struct share_counts *before = &span->shares_before;
    const double squares = shares->accepted_work_squares - before->accepted_work_squares;
    return (struct implied_rate){
        per_second(span, shares->accepted_work - before->accepted_work, now),
        per_second(span, per_second(span, squares, now), now), shares->accepted - before->accepted};
}

static const struct snapshot *take_snapshot(struct overseer *overseer) {
    struct supervisor *supervisor = supervisor_of(overseer);
    struct source *source = supervisor->source;
    struct snapshot *snapshot = &supervisor->snapshot;
    const double now = seconds_now();
    *snapshot = (struct snapshot){.algo = supervisor->dispatcher.algo->module.name,
                                  .time = time(NULL),
                                  .uptime = now - supervisor->started,
                                  .waited = supervisor->waited,
                                  .by_shares = implied_by_shares(supervisor, now),
                                  .shares = supervisor->board->shares};
    sensor_watch_driver(supervisor->sensors, snapshot->driver_version);
    FOR_EACH_WORKER (worker, supervisor)
        add_device(snapshot, worker, now);
    if (source->report)
        snapshot->pool_count =
            source->report(source, snapshot->pools, MAX_POOLS, &snapshot->current_pool);
    history_copy(&supervisor->history, snapshot);
    return snapshot;
}

static bool switch_pool(struct overseer *overseer, int index) {
    struct source *source = supervisor_of(overseer)->source;
    return source->switch_pool && source->switch_pool(source, index);
}

static bool set_url(struct overseer *overseer, const char *url) {
    struct source *source = supervisor_of(overseer)->source;
    return source->set_url && source->set_url(source, url);
}

static void quit(struct overseer *overseer) {
    log_line(LOG_INFO, "Told to quit through the API, exiting");
    supervisor_stop(supervisor_of(overseer), STATUS_TOLD_TO_QUIT);
}

void overseer_open(struct supervisor *supervisor) {
    supervisor->overseer = (struct overseer){take_snapshot, switch_pool, set_url, quit};
}
