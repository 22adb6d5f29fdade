#include "src/supervisor/reports.h"

#include <inttypes.h>

#include "compat/clock.h"
#include "src/base/log.h"
#include "src/supervisor/state.h"

#define FIRST_RATE_SECONDS 2.0
#define FIRST_ERROR_RATE_SECONDS 3.0
enum {
    WRONG_LINES = 3,     /* between two lines of the error rate */
    WRONG_IN_A_ROW = 100 /* batches, after which only a new process can help */
};

static void on_ready(struct worker *worker, const struct report *report) {
    struct device *device = worker->device;
    const bool restarted = worker->was_ready;
    worker->life.ready = worker->was_ready = true;
    worker->false_starts = 0;
    worker->status.batch_size = report->batch_size;
    snprintf(worker->status.variant, sizeof worker->status.variant, "%s", report->ready.variant);
    if (device->backend == NADIR_BACKEND_CPU)
        snprintf(device->name, sizeof device->name, "%u x %s", device->threads,
                 report->ready.variant);
    if (restarted) {
        log_line(LOG_NOTICE, "%s: restarted", device->place);
    } else if (device->backend == NADIR_BACKEND_CUDA) {
        log_line(LOG_INFO, "%s: %s, sm_%d%d, kernel %s", device->place, device->name,
                 device->gpu.major, device->gpu.minor, report->ready.variant);
        if (device->batch_size)
            log_line(LOG_INFO, "%s: Intensity set to %g, %u cuda threads", device->label,
                     intensity_of(device->batch_size), device->batch_size);
        worker->told_of_starving = device->batch_size && device->batch_size < report->ready.granule;
        if (worker->told_of_starving)
            log_line(LOG_WARNING,
                     "%s: -i %g starves it, as it runs %u nonces at once; leave -i out",
                     device->place, intensity_of(device->batch_size), report->ready.granule);
    }
}

void log_error_rate(struct worker *worker) {
    const struct device_status *status = &worker->status;
    if (status->wrong == worker->wrong_told ||
        !throttle_allows(&worker->error_rate_lines, FIRST_ERROR_RATE_SECONDS))
        return;
    worker->wrong_told = status->wrong;
    log_line(LOG_WARNING,
             "%s computes wrongly: %" PRIu64 " of %" PRIu64
             " batches (%.3g%%); no wrong share is sent. Is it overclocked?",
             worker->device->place, status->wrong, status->checked,
             100.0 * (double)status->wrong / (double)status->checked);
}

static void on_wrong(struct worker *worker, uint64_t nonce) {
    if (!worker->life.batch_is_wrong && worker->status.wrong - worker->wrong_told < WRONG_LINES)
        log_line(LOG_WARNING, "%s: result for %08" PRIx64 " does not validate on CPU!",
                 worker->device->label, nonce);
    worker->life.batch_is_wrong = true;
    if (worker->supervisor->source->needs_every_result)
        supervisor_stop(worker->supervisor, worker_failure_status(worker));
}

static void count_check(struct worker *worker, const struct finished_batch *batch) {
    struct life *life = &worker->life;
    worker->status.checked++;
    worker->status.wrong += life->batch_is_wrong;
    life->wrong_in_a_row = life->batch_is_wrong ? life->wrong_in_a_row + 1 : 0;
    if (batch->has_minimum && !life->batch_is_wrong)
        minima_add(&worker->minima, batch->hashes, batch->min_hash);
    life->batch_is_wrong = false;
    if (worker->wrong_told == 0)
        log_error_rate(worker);
    if (life->wrong_in_a_row == WRONG_IN_A_ROW) {
        fail(&life->failure, "%d batches in a row were wrong", WRONG_IN_A_ROW);
        worker_end(worker);
    }
}

static void note_first_batch(struct supervisor *supervisor, double began, double now) {
    supervisor->span = (struct span){began, supervisor->board->shares};
    supervisor->next_rate_log = now + FIRST_RATE_SECONDS;
    if (supervisor->hashing_since == 0)
        supervisor->hashing_since = now;
}

/* A batch's time runs from when the device was free for it. */
static void note_switch(struct worker *worker, double began) {
    const double delay = began - worker->life.switched_at;
    worker->life.switched_at = 0;
    worker->status.switch_seconds = delay > 0 ? delay : 0;
    log_line(LOG_DEBUG, "%s: began on new work after %.2f ms", worker->device->label,
             1000 * worker->status.switch_seconds);
}

static void on_batch(struct worker *worker, const struct report *report) {
    struct supervisor *supervisor = worker->supervisor;
    const struct finished_batch *batch = &report->batch;
    const double now = seconds_now();
    if (supervisor->span.since == 0)
        note_first_batch(supervisor, now - batch->seconds, now);
    meter_add(worker->meter, batch->hashes, batch->seconds, now);
    if (report->oldest_job_id > worker->life.oldest_job_id)
        worker->life.oldest_job_id = report->oldest_job_id;
    worker->status.hashes += batch->hashes;
    worker->too_small = false;
    worker->status.batch_size = report->batch_size;
    worker->life.mined_seconds += batch->seconds / worker->device->threads;
    if (report->generation == worker->life.generation) {
        worker->life.unfinished -= batch->hashes;
        if (worker->life.switched_at > 0)
            note_switch(worker, now - batch->seconds);
        history_add_batch(worker, report, now);
    }
    count_check(worker, batch);
    if (supervisor->source->searched)
        supervisor->source->searched(supervisor->source, batch);
}

static void on_failed(struct worker *worker, const struct report *report) {
    struct life *life = &worker->life;
    const char *reason = report->failure;
    if (*life->failure.text)
        return;
    life->lacks_memory = report->lacks_memory;
    if (worker->device->backend == NADIR_BACKEND_CUDA)
        life->hopeless = gpu_lacks_code(&worker->device->gpu, reason, &life->failure);
    else /* a CPU does not get better */
        life->hopeless = !worker->was_ready;
    if (!*life->failure.text)
        fail(&life->failure, "%s", reason);
    worker_end(worker);
}

void on_report(struct child *process) {
    struct worker *worker = (struct worker *)process;
    const struct report *report = &worker->report;
    struct life *life = &worker->life;
    /* A failed worker's last shares were rehashed like any other. */
    const bool is_ending = worker->supervisor->phase == STOPPING || life->killed_at > 0;
    if (life->replaced || (is_ending && report->kind != REPORT_SHARE))
        return;
    life->silent_seconds = 0;
    switch (report->kind) {
    case REPORT_READY:
        on_ready(worker, report);
        break;
    case REPORT_SHARE:
        worker->status.found += sink_share(worker->supervisor, &report->share);
        break;
    case REPORT_BATCH:
        on_batch(worker, report);
        break;
    case REPORT_WRONG:
        on_wrong(worker, report->wrong_nonce);
        break;
    case REPORT_NEWS:
        log_line(LOG_INFO, "%s: %s", worker->device->label, report->news);
        break;
    case REPORT_PREPARING:
        life->preparing++;
        break;
    case REPORT_PREPARED:
        life->preparing--;
        meter_leave_out(worker->meter, report->preparing_seconds, seconds_now());
        break;
    case REPORT_FAILED:
        on_failed(worker, report);
        break;
    }
}
