#include "src/supervisor/worker.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "compat/clock.h"
#include "src/base/log.h"
#include "src/supervisor/reports.h"
#include "src/supervisor/state.h"

#define LONGEST_PAUSE_SECONDS 300.0
/* After mining this long, a worker's earlier failures no longer count against it. */
#define RECOVERED_SECONDS 600.0
/* A process that outlives SIGKILL by this long is stuck in the driver. */
#define DYING_SECONDS 20.0
/* A worker is stalled when a batch is overdue by this much, or by half of --hang-timeout. */
#define STALLED_SECONDS 5.0
/* Compiling PTX, or building a light cache, shows no progress for a long time. */
enum { PREPARING_PATIENCE = 5 };

/* A scan's result, or a benchmark's, would be spoilt by a restart. */
static bool may_recover(const struct supervisor *supervisor) {
    return !supervisor->source->needs_every_result &&
           supervisor->options->command != COMMAND_BENCHMARK;
}

enum status worker_failure_status(const struct worker *worker) {
    const bool has_mined = worker->was_ready && may_recover(worker->supervisor);
    return worker->device->backend == NADIR_BACKEND_CUDA || has_mined ? STATUS_CUDA_ERROR
                                                                      : STATUS_CANNOT_START;
}

static bool has_stalled(const struct worker *worker) {
    const double overdue = worker->life.silent_seconds - worker->meter->last_batch_seconds;
    return overdue > fmin(STALLED_SECONDS, (double)worker->supervisor->options->hang_timeout / 2);
}

enum device_state worker_state(const struct worker *worker) {
    const struct life *life = &worker->life;
    if (worker->parked)
        return DEVICE_PARKED;
    if (*life->failure.text)
        return DEVICE_RESTARTING;
    if (!life->ready)
        return DEVICE_STARTING;
    if (life->preparing > 0)
        return DEVICE_PREPARING;
    if (life->unfinished > 0)
        return has_stalled(worker) ? DEVICE_STALLED : DEVICE_MINING;
    return worker->cooling ? DEVICE_COOLING : DEVICE_IDLE;
}

double worker_rate(const struct worker *worker, double now) {
    const enum device_state state = worker_state(worker);
    const bool rests = state == DEVICE_COOLING || state == DEVICE_STALLED ||
                       (state == DEVICE_IDLE && !worker->supervisor->dispatcher.jobs[0]);
    return rests ? 0 : meter_recent_rate(worker->meter, now);
}

bool crew_has_processes(const struct supervisor *supervisor) {
    for (const struct worker *at = supervisor->workers; at < supervisor->workers_end; at++)
        if (at->process.running)
            return true;
    return false;
}

/* One line, which begins as ccminer's would. */
static void log_failure(const struct worker *worker, const char *consequence) {
    const struct device *device = worker->device;
    log_line(LOG_ERROR, "%s: %s; %s%s %s", device->label, worker->life.failure.text,
             device->backend == NADIR_BACKEND_CUDA ? "the card at " : "it", device->gpu.pci_address,
             consequence);
}

static void schedule_restart(struct worker *worker) {
    const double pause = fmin(exp2((double)worker->restarts++), LONGEST_PAUSE_SECONDS);
    worker->start_at = seconds_now() + pause;
    char consequence[80];
    snprintf(consequence, sizeof consequence, "restarts in %.0f s (%" PRId64 " of %" PRId64 ")",
             pause, worker->restarts, worker->supervisor->options->max_restarts);
    log_failure(worker, consequence);
}

static void park(struct worker *worker) {
    struct supervisor *supervisor = worker->supervisor;
    worker->parked = true;
    bool any_left = false;
    FOR_EACH_WORKER (other, supervisor)
        any_left |= !other->parked;
    const bool exits = !any_left || supervisor->source->needs_every_result ||
                       supervisor->options->on_card_failure == CARD_FAILURE_EXIT;
    log_failure(worker, exits ? "has failed, exiting" : "is parked, and the rest mine on");
    if (exits)
        supervisor_stop(supervisor, worker_failure_status(worker));
}

static void count_failure(const struct life *life, struct device_status *status) {
    status->failures++;
    memcpy(status->last_failure, life->failure.text, sizeof status->last_failure);
}

struct device_status worker_status(const struct worker *worker, double now) {
    struct device_status status = worker->status;
    status.device = *worker->device;
    status.state = worker_state(worker);
    status.rate = worker_rate(worker, now);
    if (*worker->life.failure.text && worker->process.running) /* a sick card is slow to let go */
        count_failure(&worker->life, &status);
    return status;
}

/* Whether every card that is left is too small for the pool's work. */
static bool work_fits_no_card(struct supervisor *supervisor) {
    bool any = false;
    FOR_EACH_WORKER (worker, supervisor) {
        if (!worker->parked && !worker->too_small)
            return false;
        any |= worker->too_small;
    }
    return any;
}

static bool leaves_pool_for_size(struct worker *worker) {
    struct supervisor *supervisor = worker->supervisor;
    struct source *source = supervisor->source;
    if (!work_fits_no_card(supervisor) || !source->leave_pool ||
        !source->leave_pool(source, worker->life.failure.text))
        return false;
    crew_retry_small_cards(supervisor);
    return true;
}

void crew_retry_small_cards(struct supervisor *supervisor) {
    FOR_EACH_WORKER (worker, supervisor) {
        if (!worker->too_small)
            continue;
        worker->too_small = worker->parked = false;
        worker->restarts = 0;
        worker->start_at = 0;
    }
}

static void on_failure(struct worker *worker) {
    const struct life *life = &worker->life;
    count_failure(life, &worker->status);
    meter_interrupt(worker->meter);
    worker->too_small = life->lacks_memory;
    if (leaves_pool_for_size(worker))
        return;
    if (life->mined_seconds >= RECOVERED_SECONDS)
        worker->restarts = 0;
    if (may_recover(worker->supervisor) && !life->hopeless &&
        worker->restarts < worker->supervisor->options->max_restarts)
        schedule_restart(worker);
    else
        park(worker);
}

static void on_exit_of(struct child *process, const char *how) {
    struct worker *worker = (struct worker *)process;
    struct supervisor *supervisor = worker->supervisor;
    worker->life.ready = false;
    if (supervisor->phase != STOPPING && !worker->life.replaced) {
        if (!*worker->life.failure.text)
            fail(&worker->life.failure, "the worker ended: %s", how);
        on_failure(worker);
    }
    if (supervisor->phase == STOPPING && !crew_has_processes(supervisor))
        uv_stop(&supervisor->loop);
}

static struct worker_setup setup_of(const struct worker *worker) {
    const struct algo *algo = worker->supervisor->dispatcher.algo;
    const struct device *device = worker->device;
    struct worker_setup setup = {.backend = device->backend,
                                 .device = device->ordinal,
                                 .threads = device->threads,
                                 .batch_size = device->batch_size,
                                 .gpu = device->gpu,
                                 .false_starts = worker->false_starts,
                                 .hang_timeout = worker->supervisor->options->hang_timeout};
    memcpy(setup.module_path, algo->path, sizeof setup.module_path);
    snprintf(setup.algo, sizeof setup.algo, "%s", algo->module.name);
    snprintf(setup.variant, sizeof setup.variant, "%s", device->variant ? device->variant : "");
    return setup;
}

static bool start(struct worker *worker) {
    const struct worker_setup setup = setup_of(worker);
    worker->false_starts++;
    worker->life = (struct life){0};
    worker->process = (struct child){.inbox = &worker->report,
                                     .message_bytes = sizeof worker->report,
                                     .on_message = on_report,
                                     .on_exit = on_exit_of};
    if (!child_start(&worker->process, &worker->supervisor->loop, WORKER_ARGUMENT,
                     &worker->life.failure))
        return false;
    child_send(&worker->process, &setup, sizeof setup);
    return true;
}

void worker_end(struct worker *worker) {
    if (worker->life.killed_at == 0)
        worker->life.killed_at = seconds_now();
    worker->life.ready = false;
    meter_interrupt(worker->meter);
    child_kill(&worker->process);
}

/* Silence is added up tick by tick, so that time in which nobody listened does not count. */
static void watch_for_hang(struct worker *worker, double elapsed) {
    struct life *life = &worker->life;
    const bool prepares = !life->ready || life->preparing > 0;
    if (!prepares && life->unfinished == 0 && !child_is_behind(&worker->process))
        return;
    if (!worker->process.paused)
        life->silent_seconds += elapsed;
    const int64_t limit =
        worker->supervisor->options->hang_timeout * (prepares ? PREPARING_PATIENCE : 1);
    if (life->silent_seconds < (double)limit)
        return;
    if (!*life->failure.text)
        fail(&life->failure, "hung for %" PRId64 " s while %s (see --hang-timeout)", limit,
             device_state_name(prepares ? worker_state(worker) : DEVICE_MINING));
    worker_end(worker);
}

void crew_tick(struct supervisor *supervisor, double now, double elapsed) {
    FOR_EACH_WORKER (worker, supervisor) {
        if (!worker->process.running) {
            if (supervisor->phase < DRAINING && !worker->parked && now >= worker->start_at &&
                !start(worker))
                on_failure(worker);
        } else if (worker->life.killed_at == 0) {
            watch_for_hang(worker, elapsed);
        } else if (now - worker->life.killed_at > DYING_SECONDS) {
            worker->life.hopeless = true;
            child_abandon(&worker->process);
        }
    }
}

static void log_start(struct supervisor *supervisor) {
    unsigned threads = 0;
    FOR_EACH_WORKER (worker, supervisor)
        threads += worker->device->threads;
    log_line(LOG_INFO, "%u miner thread%s started, using '%s' algorithm.", threads,
             threads == 1 ? "" : "s", supervisor->dispatcher.algo->module.name);
}

bool crew_start(struct supervisor *supervisor) {
    struct scoreboard *board = supervisor->board;
    for (unsigned i = 0; i < board->plan->count; i++) {
        struct worker *worker = supervisor->workers_end++;
        *worker = (struct worker){.supervisor = supervisor,
                                  .device = &board->plan->devices[i],
                                  .meter = &board->meters[i],
                                  .status.sensors = sensors_unknown()};
        worker->meter->window = (double)supervisor->options->stats_average;
        if (!start(worker)) {
            log_line(LOG_ERROR, "%s: %s", worker->device->label, worker->life.failure.text);
            return false;
        }
    }
    log_start(supervisor);
    return true;
}

/* A card that failed for want of memory, say, may well do for another algorithm. */
void crew_replace(struct supervisor *supervisor) {
    if (supervisor->workers_end == supervisor->workers)
        return;
    FOR_EACH_WORKER (worker, supervisor) {
        worker->life = (struct life){.replaced = true, .killed_at = worker->life.killed_at};
        worker_end(worker);
        worker->parked = worker->too_small = worker->was_ready = worker->told_of_starving = false;
        worker->restarts = worker->false_starts = 0;
        worker->start_at = 0;
        worker->minima = (struct minima){0};
        *worker->meter = (struct meter){.window = worker->meter->window};
    }
    log_start(supervisor);
}
