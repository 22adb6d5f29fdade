/* Runs the workers on a source's jobs, on one event loop. It never touches CUDA. */
#ifndef NADIR_SUPERVISOR_SUPERVISOR_H
#define NADIR_SUPERVISOR_SUPERVISOR_H

#include "src/monitor/options.h"
#include "src/supervisor/workers.h"

struct supervisor_options {
    struct group_options group;
    struct worker_options worker;
    int64_t max_log_rate; /* the least gap between rate lines, in seconds */
};

struct run_totals {
    struct share_table shares;
    struct meter meters[MAX_DEVICES]; /* in the plan's order */
};

/* Returns at a signal, a limit, the source's request or the loss of every worker. `algo` is that of
 * the source's first job, and `monitors` may be NULL. */
enum status supervise(struct source *source, const struct algo *algo, struct device_plan *plan,
                      const struct supervisor_options *options,
                      const struct monitor_options *monitors, struct run_totals *totals);

#endif
