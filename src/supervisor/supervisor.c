#include "src/supervisor/supervisor.h"

#include <math.h>
#include <stdlib.h>

#include "compat/clock.h"
#include "compat/signals.h"
#include "src/base/log.h"
#include "src/base/log_queue.h"
#include "src/monitor/api.h"
#include "src/monitor/http.h"
#include "src/supervisor/run_view.h"
#include "src/supervisor/status_log.h"

enum { TICK_MS = 50 };
/* A longer gap between ticks means that nadir itself was stopped, which is no worker's fault. */
#define LONGEST_TICK_SECONDS 0.25
/* The rate of the first batches would distort the chart. */
#define FIRST_POINT_SECONDS 1.0

struct supervisor {
    struct run_state run;
    struct group group;
    struct workers workers;
    struct status_log log;
    struct run_view view;

    uv_loop_t loop;
    uv_timer_t tick;
    uv_prepare_t before_wait;
    uv_async_t interrupt;
    double last_tick;
};

/* This runs once for each turn of the loop, so a burst of jobs costs one round of assignments. */
static void before_wait(uv_prepare_t *handle) {
    struct supervisor *supervisor = handle->data;
    workers_supply(&supervisor->workers);
    if (supervisor->run.phase != RUN_STOPPING)
        return;
    workers_dismiss(&supervisor->workers, seconds_now() >= supervisor->run.deadline);
    if (!workers_have_processes(&supervisor->workers))
        uv_stop(&supervisor->loop);
}

static void report_on_mining(struct supervisor *supervisor, double now) {
    const struct group *group = &supervisor->group;
    status_log_tick(&supervisor->log, &supervisor->workers, now);
    if (group->hashing_since > 0 && now - group->hashing_since >= FIRST_POINT_SECONDS)
        history_add_rate(&supervisor->workers.history, workers_rate(&supervisor->workers, now),
                         now);
}

static void on_tick(uv_timer_t *timer) {
    struct supervisor *supervisor = timer->data;
    struct run_state *run = &supervisor->run;
    struct source *source = supervisor->group.source;
    const double now = seconds_now();
    const double elapsed = now - supervisor->last_tick;
    supervisor->last_tick = now;
    workers_tick(&supervisor->workers, now, fmin(elapsed, LONGEST_TICK_SECONDS));
    if (run->phase == RUN_STARTING && workers_are_ready(&supervisor->workers))
        run->phase = RUN_MINING;
    else if (run->phase == RUN_MINING)
        report_on_mining(supervisor, now);
    else if (run->phase == RUN_DRAINING &&
             (now >= run->deadline || !source->awaits_verdict || !source->awaits_verdict(source)))
        run_stop(run, STATUS_OK);
    group_tick(&supervisor->group, now, elapsed);
}

static void on_interrupt(uv_async_t *handle) {
    log_line(LOG_INFO, "Signal received, exiting");
    run_stop(&((struct supervisor *)handle->data)->run, STATUS_OK);
}

static void open_loop(struct supervisor *supervisor) {
    uv_loop_t *loop = &supervisor->loop;
    uv_loop_init(loop);
    uv_timer_init(loop, &supervisor->tick);
    uv_prepare_init(loop, &supervisor->before_wait);
    uv_async_init(loop, &supervisor->interrupt, on_interrupt);
    supervisor->tick.data = supervisor->before_wait.data = supervisor->interrupt.data = supervisor;
    uv_timer_start(&supervisor->tick, on_tick, TICK_MS, TICK_MS);
    uv_prepare_start(&supervisor->before_wait, before_wait);
    supervisor->last_tick = seconds_now();
    signals_divert(&supervisor->interrupt);
}

static void close_loop(struct supervisor *supervisor) {
    signals_divert(NULL);
    uv_close((uv_handle_t *)&supervisor->tick, NULL);
    uv_close((uv_handle_t *)&supervisor->before_wait, NULL);
    uv_close((uv_handle_t *)&supervisor->interrupt, NULL);
    uv_run(&supervisor->loop, UV_RUN_DEFAULT);
    uv_loop_close(&supervisor->loop);
}

static void run_loop(struct supervisor *supervisor, const struct monitor_options *monitors) {
    uv_loop_t *loop = &supervisor->loop;
    struct monitor_ops *ops = &supervisor->view.ops;
    const bool serves = monitors && supervisor->run.phase != RUN_STOPPING;
    struct api *api = serves ? api_open(loop, &monitors->api, ops) : NULL;
    struct http *http = serves ? http_open(loop, &monitors->http_bind, ops) : NULL;
    uv_run(loop, UV_RUN_DEFAULT);
    http_close(http);
    api_close(api);
}

enum status supervise(struct source *source, const struct algo *algo, struct device_plan *plan,
                      const struct supervisor_options *options,
                      const struct monitor_options *monitors, struct run_totals *totals) {
    struct supervisor *supervisor = allocated(calloc(1, sizeof *supervisor));
    struct group *group = &supervisor->group;
    struct workers *workers = &supervisor->workers;
    group_init(group, source, algo, options->group, &supervisor->run);
    workers->group = group;
    workers->options = &options->worker;
    supervisor->log.gap_seconds = options->max_log_rate;
    run_view_init(&supervisor->view, workers);

    log_queue_start();
    open_loop(supervisor);
    source->start(source, &supervisor->loop, &group->sink);
    workers_start(workers, &supervisor->loop, plan);
    run_loop(supervisor, monitors);
    workers_close(workers);
    group_close(group);
    close_loop(supervisor);

    *totals = (struct run_totals){.shares = group->shares};
    for (unsigned i = 0; i < workers->count; i++)
        totals->meters[i] = workers->all[i].meter;
    const enum status status = supervisor->run.status;
    free(supervisor);
    return status;
}
