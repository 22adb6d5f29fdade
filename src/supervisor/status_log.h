/* The log's regular lines on the devices. */
#ifndef NADIR_SUPERVISOR_STATUS_LOG_H
#define NADIR_SUPERVISOR_STATUS_LOG_H

#include "src/supervisor/workers.h"

/* Set `gap_seconds`, which is --max-log-rate, and zero the rest. */
struct status_log {
    int64_t gap_seconds;
    double next_rates, next_sensors;
};

/* Logs those that are due. */
void status_log_tick(struct status_log *log, struct workers *workers, double now);

#endif
