#include "src/supervisor/status_log.h"

#include <math.h>
#include <string.h>

#include "src/base/log.h"

#define FIRST_RATES_SECONDS 2.0
#define SENSOR_LINE_SECONDS 60.0

static void log_sensors(const struct worker *worker) {
    const struct sensor_reading *sensors = &worker->heat.sensors;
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

void status_log_tick(struct status_log *log, struct workers *workers, double now) {
    const double first_batch = workers->group->averages_since;
    if (first_batch == 0 || now < fmax(log->next_rates, first_batch + FIRST_RATES_SECONDS))
        return;
    log->next_rates = now + fmax((double)log->gap_seconds, 1);
    const bool with_sensors = now >= log->next_sensors;
    if (with_sensors)
        log->next_sensors = now + SENSOR_LINE_SECONDS;
    FOR_EACH_WORKER (worker, workers) {
        const double rate = worker_rate(worker, now);
        log_line(LOG_INFO, "%s: %s, %s", worker->device->label, worker->device->name,
                 format_rate(rate).text);
        if (with_sensors)
            log_sensors(worker);
        worker_tell_if_starving(worker, rate);
        errors_log_rate(&worker->errors, worker->device);
    }
    log_line(LOG_INFO, "Total: %s", format_rate(workers_rate(workers, now)).text);
}
