/* The cards' sensors, read once a second. A query can block for good on a sick card, so each card
 * has a thread, and nothing here waits for one. */
#ifndef NADIR_DEVICES_SENSOR_WATCH_H
#define NADIR_DEVICES_SENSOR_WATCH_H

#include "compat/sensors.h"
#include "src/devices/plan.h"

struct sensor_watch *sensor_watch_start(const struct device_plan *plan);
void sensor_watch_stop(struct sensor_watch *watch);

/* Of the plan's device with that index. An outdated reading is never given: the card is `lost`. */
struct sensor_reading sensor_watch_latest(struct sensor_watch *watch, unsigned index);
/* NULL unless it is known that there are no sensors at all. */
const char *sensor_watch_why_none(struct sensor_watch *watch);
void sensor_watch_driver(struct sensor_watch *watch, char version[SENSOR_TEXT_BYTES]);

#endif
