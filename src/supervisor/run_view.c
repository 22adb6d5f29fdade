#include "src/supervisor/run_view.h"

#include <time.h>

#include "compat/clock.h"
#include "src/base/log.h"

static double per_second(const struct group *group, double amount, double now) {
    const double since = group->averages_since;
    return since > 0 && now > since ? amount / (now - since) : 0;
}

static struct implied_rate implied_by_minima(const struct minima *minima, double counted_rate) {
    const double rate = counted_rate * minima_yield(minima);
    return (struct implied_rate){rate, rate > 0 ? rate * rate / (double)minima->count : 0,
                                 minima->count};
}

static void add_device(struct snapshot *snapshot, const struct worker *worker, double now) {
    struct device_status *status = &snapshot->devices[snapshot->device_count++];
    *status = worker_status(worker, now);
    status->average_rate = per_second(worker->group, (double)worker->meter.last.hashes, now);
    status->by_minima = implied_by_minima(&worker->minima, status->average_rate);
    snapshot->rate += status->rate;
    snapshot->average_rate += status->average_rate;
    snapshot->by_minima.rate += status->by_minima.rate;
    snapshot->by_minima.variance += status->by_minima.variance;
    snapshot->by_minima.samples += status->by_minima.samples;
}

static struct implied_rate implied_by_shares(const struct group *group,
                                             const struct share_stats *shares, double now) {
    if (group->averages_since == 0)
        return (struct implied_rate){0};
    const struct share_stats *before = &group->shares_before_averages;
    const double squares = shares->accepted_work_squares - before->accepted_work_squares;
    return (struct implied_rate){
        per_second(group, shares->accepted_work - before->accepted_work, now),
        per_second(group, per_second(group, squares, now), now),
        shares->accepted - before->accepted};
}

static const struct snapshot *take_snapshot(struct monitor_ops *ops) {
    struct run_view *view = (struct run_view *)ops;
    const struct group *group = view->workers->group;
    struct snapshot *snapshot = &view->snapshot;
    const double now = seconds_now();
    *snapshot = (struct snapshot){.algo = group->algo->module.name,
                                  .time = time(NULL),
                                  .uptime = now - view->started,
                                  .waited = group->idle_seconds,
                                  .shares = share_table_total(&group->shares)};
    snapshot->by_shares = implied_by_shares(group, &snapshot->shares, now);
    sensor_watch_driver(view->workers->sensors, snapshot->driver_version);
    FOR_EACH_WORKER (worker, view->workers)
        add_device(snapshot, worker, now);
    if (group->source->report)
        snapshot->pool_count =
            group->source->report(group->source, snapshot->pools, &snapshot->current_pool);
    history_copy(&view->workers->history, snapshot);
    return snapshot;
}

static bool switch_pool(struct monitor_ops *ops, int index) {
    struct source *source = ((struct run_view *)ops)->workers->group->source;
    return source->switch_pool && source->switch_pool(source, index);
}

static bool set_url(struct monitor_ops *ops, const char *url) {
    struct source *source = ((struct run_view *)ops)->workers->group->source;
    return source->set_url && source->set_url(source, url);
}

static void quit(struct monitor_ops *ops) {
    log_line(LOG_INFO, "Told to quit through the API, exiting");
    run_stop(((struct run_view *)ops)->workers->group->run, STATUS_TOLD_TO_QUIT);
}

void run_view_init(struct run_view *view, struct workers *workers) {
    view->ops = (struct monitor_ops){take_snapshot, switch_pool, set_url, quit};
    view->workers = workers;
    view->started = seconds_now();
}
