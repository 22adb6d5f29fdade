#include "src/supervisor/heat.h"

#include "src/base/log.h"
#include "src/supervisor/state.h"

/* Without a gap a card would pause and resume every few seconds. */
#define DEFAULT_COOLING_CELSIUS 5.0
#define FIRST_SENSOR_LINE_SECONDS 1.0

/* A card that was too hot when its sensors failed is still so when they answer again. */
static void apply_limits(struct worker *worker, const struct options *options) {
    const int celsius = worker->status.sensors.celsius;
    const double resume = options->resume_temp > 0 ? options->resume_temp
                                                   : options->max_temp - DEFAULT_COOLING_CELSIUS;
    if (celsius == SENSOR_UNKNOWN) {
        worker->cooling = true;
        return;
    }
    const bool too_hot = celsius > options->max_temp || (worker->too_hot && celsius >= resume);
    if (too_hot && !worker->too_hot)
        log_line(LOG_WARNING, "%s: %d C is above --max-temp, pausing until it is under %g C",
                 worker->device->place, celsius, resume);
    else if (worker->too_hot && !too_hot)
        log_line(LOG_NOTICE, "%s: cooled to %d C, resuming", worker->device->place, celsius);
    worker->cooling = worker->too_hot = too_hot;
}

static void tell_of_lost_sensors(struct worker *worker, bool has_limit) {
    const char *place = worker->device->place;
    const bool lost = worker->status.sensors.lost;
    if (lost == worker->told_of_lost_sensors ||
        (lost && !throttle_allows(&worker->sensor_lines, FIRST_SENSOR_LINE_SECONDS)))
        return;
    worker->told_of_lost_sensors = lost;
    if (lost)
        log_line(LOG_WARNING, "%s: its sensors do not answer%s", place,
                 has_limit ? ", so under --max-temp it pauses until they do" : "");
    else
        log_line(LOG_NOTICE, "%s: its sensors answer again", place);
}

static void on_no_sensors(struct supervisor *supervisor, const char *why, bool has_limit) {
    if (has_limit) {
        log_line(LOG_ERROR,
                 "No card mines under --max-temp, as no temperature can be read. There are no "
                 "sensors: %s",
                 why);
        supervisor_stop(supervisor, STATUS_CANNOT_START);
    } else if (supervisor->options->max_temp > 0) {
        log_line(LOG_WARNING, "--max-temp does nothing. There are no sensors: %s", why);
    } else {
        log_line(LOG_DEBUG, "There are no sensors: %s", why);
    }
}

void heat_tick(struct supervisor *supervisor) {
    const bool on_cards = supervisor->board->plan->devices->backend == NADIR_BACKEND_CUDA;
    const bool has_limit = on_cards && supervisor->options->max_temp > 0;
    const char *why_none = sensor_watch_why_none(supervisor->sensors);
    if (why_none && !supervisor->told_of_no_sensors) {
        on_no_sensors(supervisor, why_none, has_limit);
        supervisor->told_of_no_sensors = true;
    }
    FOR_EACH_WORKER (worker, supervisor) {
        worker->status.sensors =
            sensor_watch_latest(supervisor->sensors, (unsigned)(worker - supervisor->workers));
        tell_of_lost_sensors(worker, has_limit);
        if (has_limit)
            apply_limits(worker, supervisor->options);
    }
}
