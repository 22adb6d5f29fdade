/* Spaces out a log line that keeps coming: each gap is twice the last, up to ten minutes. */
#ifndef NADIR_BASE_THROTTLE_H
#define NADIR_BASE_THROTTLE_H

#include <math.h>
#include <stdbool.h>

#include "compat/clock.h"

#define LONGEST_THROTTLE_SECONDS 600.0

/* A struct of zeros lets the next line pass. */
struct throttle {
    double next_at, gap;
};

static inline bool throttle_allows(struct throttle *throttle, double first_gap) {
    const double now = seconds_now();
    if (now < throttle->next_at)
        return false;
    throttle->gap = fmin(fmax(2 * throttle->gap, first_gap), LONGEST_THROTTLE_SECONDS);
    throttle->next_at = now + throttle->gap;
    return true;
}

#endif
