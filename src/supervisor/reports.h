/* What the supervisor makes of a worker's reports. */
#ifndef NADIR_SUPERVISOR_REPORTS_H
#define NADIR_SUPERVISOR_REPORTS_H

#include "src/supervisor/worker.h"

void on_report(struct child *process);

/* Names the device with its error rate, if it has been wrong since it was last named and that
 * was long enough ago. */
void log_error_rate(struct worker *worker);

#endif
