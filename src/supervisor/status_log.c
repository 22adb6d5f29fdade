#include "src/supervisor/status_log.h"

#include <math.h>
#include <string.h>

#include "src/base/log.h"
#include "src/supervisor/reports.h"
#include "src/supervisor/state.h"

#define SENSOR_LINE_SECONDS 60.0
/* A card finishes two such batches before the host has woken to queue the next. */
#define STARVING_BATCH_SECONDS 0.001

static void log_sensors(const struct worker *worker) {
    const struct sensor_reading *sensors = &worker->status.sensors;
    const struct {
        int value, divisor;
        const char *before, *after;
    } facts[] = {
        {sensors->celsius, 1, "", " C"},
        {sensors->milliwatts, 1000, "", " W"},
        {sensors->fan_percent, 1, "fan ", "%"},
        {sensors->clock_mhz, 1, "core ", " MHz"},
        {sensors->memory_clock_mhz, 1, "memory ", " MHz"},
    };
    char text[160] = "";
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i].value != SENSOR_UNKNOWN)
            snprintf(strchr(text, '\0'), sizeof text - strlen(text), "%s%s%d%s", *text ? ", " : "",
                     facts[i].before, facts[i].value / facts[i].divisor, facts[i].after);
    if (*text)
        log_line(LOG_INFO, "%s: %s", worker->device->place, text);
}

static void tell_if_starving(struct worker *worker, double rate) {
    const struct device *device = worker->device;
    if (device->backend != NADIR_BACKEND_CUDA || device->batch_size == 0 ||
        worker->told_of_starving || device->batch_size >= rate * STARVING_BATCH_SECONDS)
        return;
    worker->told_of_starving = true;
    log_line(LOG_WARNING, "%s: -i %g starves it, as a batch lasts only %.2f ms; leave -i out",
             device->place, intensity_of(device->batch_size), 1000 * (device->batch_size / rate));
}

void bulletin_tick(struct supervisor *supervisor, double now) {
    if (supervisor->span.since == 0 || now < supervisor->next_rate_log)
        return;
    supervisor->next_rate_log = now + fmax((double)supervisor->options->max_log_rate, 1);
    const bool with_sensors = now >= supervisor->next_sensor_log;
    if (with_sensors)
        supervisor->next_sensor_log = now + SENSOR_LINE_SECONDS;
    double total = 0;
    FOR_EACH_WORKER (worker, supervisor) {
        const double rate = worker_rate(worker, now);
        total += rate;
        log_line(LOG_INFO, "%s: %s, %s", worker->device->label, worker->device->name,
                 format_rate(rate).text);
        if (with_sensors)
            log_sensors(worker);
        tell_if_starving(worker, rate);
        log_error_rate(worker);
    }
    log_line(LOG_INFO, "Total: %s", format_rate(total).text);
}
