#include "src/supervisor/meter.h"

#include <math.h>
#include <string.h>

#include "src/job/target.h"

/* The batches count as stopped when none has come for this long, and for several times as long as
 * the last one took. */
#define STOPPED_SECONDS 3.0
enum { STOPPED_BATCHES = 3 };

static double rate_between(struct meter_mark from, struct meter_mark to) {
    return to.time > from.time ? (double)(to.hashes - from.hashes) / (to.time - from.time) : 0;
}

static bool has_stopped(const struct meter *meter, double now) {
    const double patience = fmax(STOPPED_SECONDS, STOPPED_BATCHES * meter->last_batch_seconds);
    return meter->mark_count == 0 || now - meter->last.time > patience;
}

static void add_mark(struct meter *meter) {
    struct meter_mark *marks = meter->marks;
    const double now = meter->last.time;
    while (meter->mark_count > 1 && now - marks[1].time >= meter->window)
        memmove(marks, marks + 1, --meter->mark_count * sizeof *marks);
    if (meter->mark_count < METER_MARKS &&
        now - marks[meter->mark_count - 1].time >= meter->window / (METER_MARKS - 1))
        marks[meter->mark_count++] = meter->last;
}

void meter_add(struct meter *meter, uint64_t hashes, double seconds, double now) {
    const struct meter_mark before = {now - seconds, meter->last.hashes};
    if (meter->last.hashes == 0)
        meter->first = before;
    if (has_stopped(meter, before.time)) {
        meter->marks[0] = before;
        meter->mark_count = 1;
    }
    meter->last = (struct meter_mark){now, before.hashes + hashes};
    meter->last_batch_seconds = seconds;
    add_mark(meter);
}

void meter_leave_out(struct meter *meter, double seconds, double now) {
    const double shift = fmin(seconds, now - meter->last.time);
    meter->first.time += shift;
    meter->last.time += shift;
    for (unsigned i = 0; i < meter->mark_count; i++)
        meter->marks[i].time += shift;
}

void meter_interrupt(struct meter *meter) { meter->mark_count = 0; }

double meter_recent_rate(const struct meter *meter, double now) {
    return has_stopped(meter, now) ? 0 : rate_between(meter->marks[0], meter->last);
}

double meter_seconds(const struct meter *meter) { return meter->last.time - meter->first.time; }

double meter_average_rate(const struct meter *meter) {
    return rate_between(meter->first, meter->last);
}

/* If u is the least of n uniform numbers, -n ln(1 - u) is exponential with mean 1. */
void minima_add(struct minima *minima, uint64_t hashes, const uint8_t lowest[NADIR_HASH_BYTES]) {
    const double chance = target_chance(lowest);
    if (chance >= 1)
        return;
    minima->count++;
    minima->sum -= (double)hashes * log1p(-chance);
}

/* One less than the count makes the estimate unbiased. */
double minima_yield(const struct minima *minima) {
    return minima->sum > 0 ? (double)(minima->count - 1) / minima->sum : 0;
}
