#include "src/supervisor/workers.h"

#include "compat/clock.h"
#include "src/base/log.h"

bool workers_are_ready(struct workers *workers) {
    bool any = false;
    FOR_EACH_WORKER (worker, workers) {
        if (!worker->run.ready && worker->group->source->needs_every_result)
            return false;
        any |= worker->run.ready;
    }
    return any;
}

bool workers_have_processes(struct workers *workers) {
    FOR_EACH_WORKER (worker, workers)
        if (worker->process.running)
            return true;
    return false;
}

double workers_rate(struct workers *workers, double now) {
    double rate = 0;
    FOR_EACH_WORKER (worker, workers)
        rate += worker_rate(worker, now);
    return rate;
}

/* Has the source leave its pool, if every card that is left is too small for it. */
static bool leave_pool_if_too_large(struct workers *workers, const char *reason) {
    struct source *source = workers->group->source;
    bool any = false;
    FOR_EACH_WORKER (worker, workers) {
        if (!worker->parked && !worker->too_small)
            return false;
        any |= worker->too_small;
    }
    if (!any || !source->leave_pool || !source->leave_pool(source, reason))
        return false;
    FOR_EACH_WORKER (worker, workers)
        worker_retry_if_too_small(worker);
    return true;
}

static void on_exit_of(struct child *process, const char *how) {
    struct worker *worker = (struct worker *)process;
    struct workers *workers = worker->owner;
    if (!worker_note_exit(worker, how) ||
        leave_pool_if_too_large(workers, worker->run.failure.text) ||
        worker_restart_or_park(worker))
        return;
    bool any_left = false;
    FOR_EACH_WORKER (other, workers)
        any_left |= !other->parked;
    const bool exits = !any_left || worker->group->source->needs_every_result ||
                       workers->options->on_card_failure == CARD_FAILURE_EXIT;
    worker_log_failure(worker, exits ? "has failed, exiting" : "is parked, and the rest mine on");
    if (exits)
        run_stop(workers->group->run, worker_failure_status(worker));
}

/* A worker whose reports are not read blocks before long, so no share has to be dropped. */
static void pace(struct workers *workers) {
    const bool congested = group_is_congested(workers->group);
    FOR_EACH_WORKER (worker, workers)
        child_pause(&worker->process, congested);
}

static void on_report(struct child *process) {
    struct worker *worker = (struct worker *)process;
    struct workers *workers = worker->owner;
    const struct report *report = &worker->report;
    const struct dispatcher *dispatcher = &worker->group->dispatcher;
    if (!worker_take_report(worker))
        return;
    if (report->kind == REPORT_SHARE)
        pace(workers);
    if (report->kind == REPORT_BATCH && report->generation == dispatcher->generation &&
        dispatcher_current(dispatcher))
        history_add_batch(&workers->history, (unsigned)(worker - workers->all),
                          worker->status.found, dispatcher_current(dispatcher), &report->batch,
                          seconds_now());
}

static void log_start(struct workers *workers) {
    unsigned threads = 0;
    FOR_EACH_WORKER (worker, workers)
        threads += worker->device->threads;
    log_line(LOG_INFO, "%u miner thread%s started, using '%s' algorithm.", threads,
             threads == 1 ? "" : "s", workers->group->algo->module.name);
}

void workers_start(struct workers *workers, uv_loop_t *loop, struct device_plan *plan) {
    workers->sensors = sensor_watch_start(plan);
    while (workers->count < plan->count) {
        struct worker *worker = &workers->all[workers->count];
        worker_init(worker, workers->group, &plan->devices[workers->count++], workers->options);
        worker->owner = workers;
        worker->process.loop = loop;
        worker->process.on_message = on_report;
        worker->process.on_exit = on_exit_of;
        if (!worker_start(worker)) {
            log_line(LOG_ERROR, "%s: %s", worker->device->label, worker->run.failure.text);
            run_stop(workers->group->run, STATUS_CANNOT_START);
            return;
        }
    }
    log_start(workers);
}

void workers_close(struct workers *workers) { sensor_watch_stop(workers->sensors); }

static void follow_group(struct workers *workers) {
    bool changed = false;
    FOR_EACH_WORKER (worker, workers)
        changed |= workers->group->run->phase < RUN_DRAINING && worker_follow_group(worker);
    if (changed)
        log_start(workers);
}

static bool may_have_shares_to_come(void *workers, uint64_t job_id) {
    FOR_EACH_WORKER (worker, (struct workers *)workers)
        if (worker->process.running && may_report_share_of(&worker->run.work, job_id))
            return true;
    return false;
}

void workers_supply(struct workers *workers) {
    struct dispatcher *dispatcher = &workers->group->dispatcher;
    follow_group(workers);
    uint64_t generation;
    bool gave_work;
    do { /* a source may answer exhaustion with a new job */
        generation = dispatcher->generation;
        gave_work = false;
        FOR_EACH_WORKER (worker, workers)
            gave_work |= worker_top_up(worker);
    } while (gave_work || generation != dispatcher->generation);
    dispatcher_drop_finished(dispatcher, may_have_shares_to_come, workers);
    pace(workers);
}

static void read_sensors(struct workers *workers) {
    const char *why_none = sensor_watch_why_none(workers->sensors);
    if (why_none && !workers->told_of_no_sensors) {
        workers->told_of_no_sensors = true;
        if (!heat_allows_no_sensors(workers->all->device, workers->options->heat, why_none))
            run_stop(workers->group->run, STATUS_CANNOT_START);
    }
    FOR_EACH_WORKER (worker, workers)
        heat_update(&worker->heat, worker->device, workers->options->heat,
                    sensor_watch_latest(workers->sensors, (unsigned)(worker - workers->all)));
}

void workers_tick(struct workers *workers, double now, double elapsed) {
    read_sensors(workers);
    follow_group(workers);
    FOR_EACH_WORKER (worker, workers) {
        if (worker->process.running)
            worker_watch(worker, now, elapsed);
        else if (workers->group->run->phase < RUN_DRAINING && !worker->parked &&
                 now >= worker->start_at && !worker_start(worker))
            on_exit_of(&worker->process, "it could not be started");
    }
}

void workers_dismiss(struct workers *workers, bool by_force) {
    FOR_EACH_WORKER (worker, workers) {
        child_dismiss(&worker->process);
        if (by_force)
            worker_kill(worker);
    }
}
