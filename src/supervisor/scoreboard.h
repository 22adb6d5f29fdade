/* A run's rates and shares. */
#ifndef NADIR_SUPERVISOR_SCOREBOARD_H
#define NADIR_SUPERVISOR_SCOREBOARD_H

#include "src/devices/plan.h"
#include "src/job/share_stats.h"
#include "src/job/source.h"
#include "src/supervisor/meter.h"

/* Zero, with `plan` set, is an empty one. */
struct scoreboard {
    struct plan *plan;
    struct meter meters[MAX_GPU_WORKERS];
    struct share_counts shares;
};

double scoreboard_rate(const struct scoreboard *board);

#endif
