#include "src/supervisor/heat.h"

#include "src/base/log.h"

/* Without a gap a card would pause and resume every few seconds. */
#define DEFAULT_COOLING_CELSIUS 5.0
#define FIRST_SENSOR_LINE_SECONDS 1.0

static bool has_limit(const struct device *device, struct heat_limits limits) {
    return device->backend == NADIR_BACKEND_CUDA && limits.max > 0;
}

/* A card that was too hot when its sensors failed is still so when they answer again. */
static void apply_limits(struct heat *heat, const char *place, struct heat_limits limits) {
    const int celsius = heat->sensors.celsius;
    const double resume = limits.resume > 0 ? limits.resume : limits.max - DEFAULT_COOLING_CELSIUS;
    if (celsius == SENSOR_UNKNOWN) {
        heat->cooling = true;
        return;
    }
    const bool too_hot = celsius > limits.max || (heat->too_hot && celsius >= resume);
    if (too_hot && !heat->too_hot)
        log_line(LOG_WARNING, "%s: %d C is above --max-temp, pausing until it is under %g C", place,
                 celsius, resume);
    else if (heat->too_hot && !too_hot)
        log_line(LOG_NOTICE, "%s: cooled to %d C, resuming", place, celsius);
    heat->cooling = heat->too_hot = too_hot;
}

static void tell_of_lost_sensors(struct heat *heat, const char *place, bool pauses) {
    const bool lost = heat->sensors.lost;
    if (lost == heat->told_of_lost_sensors ||
        (lost && !throttle_allows(&heat->sensor_lines, FIRST_SENSOR_LINE_SECONDS)))
        return;
    heat->told_of_lost_sensors = lost;
    if (lost)
        log_line(LOG_WARNING, "%s: its sensors do not answer%s", place,
                 pauses ? ", so under --max-temp it pauses until they do" : "");
    else
        log_line(LOG_NOTICE, "%s: its sensors answer again", place);
}

void heat_update(struct heat *heat, const struct device *device, struct heat_limits limits,
                 struct sensor_reading reading) {
    heat->sensors = reading;
    tell_of_lost_sensors(heat, device->place, has_limit(device, limits));
    if (has_limit(device, limits))
        apply_limits(heat, device->place, limits);
}

bool heat_allows_no_sensors(const struct device *device, struct heat_limits limits,
                            const char *why) {
    if (has_limit(device, limits))
        log_line(LOG_ERROR,
                 "No card mines under --max-temp, as no temperature can be read. There are no "
                 "sensors: %s",
                 why);
    else if (limits.max > 0)
        log_line(LOG_WARNING, "--max-temp does nothing. There are no sensors: %s", why);
    else
        log_line(LOG_DEBUG, "There are no sensors: %s", why);
    return !has_limit(device, limits);
}
