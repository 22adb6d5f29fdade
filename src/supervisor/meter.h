/* A device's hash rate: counted from finished batches alone, and inferred from their minima. */
#ifndef NADIR_SUPERVISOR_METER_H
#define NADIR_SUPERVISOR_METER_H

#include "miner.h"

enum { METER_MARKS = 16 };

struct meter_mark {
    double time;
    uint64_t hashes;
};

/* Set `window`, and zero the rest. */
struct meter {
    double window; /* seconds */
    struct meter_mark first, last;
    struct meter_mark marks[METER_MARKS]; /* spread over the window, oldest first */
    unsigned mark_count;                  /* 0 while the device is not hashing */
    double last_batch_seconds;
};

void meter_add(struct meter *meter, uint64_t hashes, double seconds, double now);
/* Leaves the last `seconds` out of the rates, since the device could not hash then. If several
 * threads have waited together, that time is left out once. */
void meter_leave_out(struct meter *meter, double seconds, double now);
/* The recent rate is zero until the next batch, where its window starts anew. */
void meter_interrupt(struct meter *meter);
/* Over the window, or as much of it as there is. It falls to zero when the batches stop. */
double meter_recent_rate(const struct meter *meter, double now);
double meter_seconds(const struct meter *meter);
double meter_average_rate(const struct meter *meter);

/* What the batches' lowest hashes add up to. A struct of zeros has seen none. */
struct minima {
    uint64_t count;
    double sum;
};

void minima_add(struct minima *minima, uint64_t hashes, const uint8_t lowest[NADIR_HASH_BYTES]);
/* The distinct hashes done for each one counted, within about 1 / sqrt(count). 0 if unknown. */
double minima_yield(const struct minima *minima);

#endif
