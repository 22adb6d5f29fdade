#include "src/supervisor/supervisor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/clock.h"
#include "compat/signals.h"
#include "src/base/log.h"
#include "src/base/log_queue.h"
#include "src/monitor/api.h"
#include "src/monitor/http.h"
#include "src/supervisor/assign.h"
#include "src/supervisor/heat.h"
#include "src/supervisor/overseer.h"
#include "src/supervisor/state.h"
#include "src/supervisor/status_log.h"

enum { TICK_MS = 50 };
#define LAST_VERDICT_SECONDS 2.0
#define DISMISSAL_SECONDS 0.3
/* A longer gap between ticks means that nadir itself was stopped, which is no worker's fault. */
#define LONGEST_TICK_SECONDS 0.25

void supervisor_stop(struct supervisor *supervisor, enum status status) {
    if (supervisor->phase == STOPPING)
        return;
    supervisor->phase = STOPPING;
    supervisor->status = status;
    supervisor->phase_deadline = seconds_now() + DISMISSAL_SECONDS;
    FOR_EACH_WORKER (worker, supervisor)
        child_dismiss(&worker->process);
}

void supervisor_drain(struct supervisor *supervisor) {
    if (supervisor->phase >= DRAINING)
        return;
    supervisor->phase = DRAINING;
    supervisor->phase_deadline = seconds_now() + LAST_VERDICT_SECONDS;
    supervisor->dispatcher.generation++;
}

void supervisor_use_algo(struct supervisor *supervisor, const struct algo *algo) {
    const struct algo *old = supervisor->dispatcher.algo;
    if (strcmp(algo->module.name, old->module.name) == 0 && strcmp(algo->path, old->path) == 0)
        return;
    dispatcher_drop_jobs(&supervisor->dispatcher);
    supervisor->dispatcher.algo = algo;
    if (supervisor->phase < DRAINING) {
        supervisor->span = (struct span){0};
        crew_replace(supervisor);
    }
}

static bool workers_are_ready(struct supervisor *supervisor) {
    bool any = false;
    bool all = true;
    FOR_EACH_WORKER (worker, supervisor) {
        any |= worker->life.ready;
        all &= worker->life.ready;
    }
    return supervisor->source->needs_every_result ? all : any;
}

/* Runs once for each turn of the loop, so a burst of jobs costs one round of assignments. */
static void before_wait(uv_prepare_t *handle) {
    struct supervisor *supervisor = handle->data;
    feed_workers(supervisor);
    sink_pace_workers(supervisor);
}

static void move_on(struct supervisor *supervisor, double now) {
    struct source *source = supervisor->source;
    const bool overdue = now >= supervisor->phase_deadline;
    switch (supervisor->phase) {
    case STARTING:
        if (workers_are_ready(supervisor))
            supervisor->phase = MINING;
        break;
    case MINING:
        bulletin_tick(supervisor, now);
        history_tick(supervisor, now);
        sink_tick(supervisor, now);
        break;
    case DRAINING:
        if (overdue || !source->awaits_verdict || !source->awaits_verdict(source))
            supervisor_stop(supervisor, STATUS_OK);
        break;
    case STOPPING:
        FOR_EACH_WORKER (worker, supervisor)
            if (overdue)
                worker_end(worker);
        if (!crew_has_processes(supervisor))
            uv_stop(&supervisor->loop);
        break;
    }
}

static void on_tick(uv_timer_t *timer) {
    struct supervisor *supervisor = timer->data;
    const double now = seconds_now();
    const double elapsed = now - supervisor->last_tick;
    supervisor->last_tick = now;
    if (!supervisor->dispatcher.jobs[0])
        supervisor->waited += elapsed;
    heat_tick(supervisor);
    crew_tick(supervisor, now, fmin(elapsed, LONGEST_TICK_SECONDS));
    move_on(supervisor, now);
}

static void on_interrupt(uv_async_t *handle) {
    log_line(LOG_INFO, "Signal received, exiting");
    supervisor_stop(handle->data, STATUS_OK);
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

static void run_with_monitors(struct supervisor *supervisor) {
    const struct options *options = supervisor->options;
    uv_loop_t *loop = &supervisor->loop;
    supervisor->sensors = sensor_watch_start(supervisor->board->plan);
    overseer_open(supervisor);
    struct api *api = api_open(loop, options, &supervisor->overseer);
    struct http *http = http_open(loop, &options->http_bind, &supervisor->overseer);
    uv_run(loop, UV_RUN_DEFAULT);
    http_close(http);
    api_close(api);
    sensor_watch_stop(supervisor->sensors);
}

enum status supervise(const struct options *options, const struct algo *algo, struct source *source,
                      struct scoreboard *board) {
    struct supervisor *supervisor = allocated(calloc(1, sizeof *supervisor));
    supervisor->options = options;
    supervisor->source = source;
    supervisor->board = board;
    supervisor->dispatcher.algo = algo;
    supervisor->workers_end = supervisor->workers;
    supervisor->started = supervisor->last_tick = seconds_now();

    log_queue_start();
    open_loop(supervisor);
    sink_open(supervisor);
    source->start(source, &supervisor->loop, &supervisor->intake.sink);
    if (supervisor->phase != STOPPING && !crew_start(supervisor))
        supervisor_stop(supervisor, STATUS_CANNOT_START);
    if (crew_has_processes(supervisor))
        run_with_monitors(supervisor);
    source->close(source);
    close_loop(supervisor);

    dispatcher_drop_jobs(&supervisor->dispatcher);
    const enum status status = supervisor->status;
    free(supervisor);
    return status;
}
