/* The status in Prometheus's text format, version 0.0.4. */
#ifndef NADIR_MONITOR_METRICS_H
#define NADIR_MONITOR_METRICS_H

#include <jansson.h>

#include "src/base/text.h"

/* `status` is from status_json. What is null there has no sample. */
void metrics_write(struct bytes *out, json_t *status);

#endif
