/* The records of the TCP API, as ccminer lays them out. Each function appends to `out`, and depends
 * on nothing but its arguments. */
#ifndef NADIR_MONITOR_API_RECORDS_H
#define NADIR_MONITOR_API_RECORDS_H

#include "src/monitor/snapshot.h"

struct host_facts {
    char system[80];
    int cpu_count, cpu_mhz;
};

void write_summary(struct bytes *out, const struct snapshot *snapshot);
void write_threads(struct bytes *out, const struct snapshot *snapshot);
/* An empty record if there is no such pool. */
void write_pool(struct bytes *out, const struct snapshot *snapshot, unsigned index);
void write_hardware(struct bytes *out, const struct snapshot *snapshot,
                    const struct host_facts *host);
/* A `worker` of -1 means all. */
void write_history(struct bytes *out, const struct snapshot *snapshot, int worker);
void write_scan_log(struct bytes *out, const struct snapshot *snapshot);
void write_memory(struct bytes *out, const struct snapshot *snapshot);

#endif
