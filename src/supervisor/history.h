/* The recent past, for ccminer's `histo` and `scanlog`, and for the page's chart. */
#ifndef NADIR_SUPERVISOR_HISTORY_H
#define NADIR_SUPERVISOR_HISTORY_H

#include "src/supervisor/worker.h"

/* Zero is an empty one. Both arrays are rings. */
struct history {
    struct open_scan {
        struct scan_record record;
        double began;
        uint64_t found_before;
    } open[MAX_GPU_WORKERS];
    struct scan_record scans[RECENT_SCANS];
    uint64_t scan_count;
    struct rate_point points[RATE_POINTS];
    uint64_t point_count;
    double next_point;
};

/* For a batch of the newest job. */
void history_add_batch(struct worker *worker, const struct report *report, double now);
/* Keeps the rate, if a point is due. */
void history_tick(struct supervisor *supervisor, double now);
void history_copy(const struct history *history, struct snapshot *snapshot);

#endif
