/* Turns each condition into an interval of elements, or the outside of one, so that kernels have
 * one test. An end that is NaN leaves an interval empty. */
#include <float.h>

#include "planner.h"

struct interval {
    exact low, high;
    bool of_sizes, outside;
};

/* centre + reach, rounded toward the centre, by Knuth's sum without error. */
static exact end_of_interval(exact centre, exact reach) {
    const exact end = centre + reach;
    const exact reached = end - centre;
    const exact error = (centre - (end - reached)) + (reach - reached);
    return error * reach < 0 ? nextafterl(end, centre) : end;
}

static struct interval interval_of(enum nadir_condition condition, exact comparand,
                                   double tolerance) {
    struct interval interval = {-INFINITY, INFINITY, condition >= NADIR_IF_ABS_LESS,
                                condition == NADIR_IF_NOT_EQUAL || condition == NADIR_IF_NAN};
    switch (condition) {
    case NADIR_IF_EQUAL:
    case NADIR_IF_NOT_EQUAL:
        interval.low = end_of_interval(comparand, -tolerance);
        interval.high = end_of_interval(comparand, tolerance);
        break;
    case NADIR_IF_LESS:
    case NADIR_IF_ABS_LESS: /* any step will do that passes no other element's value */
        interval.high = comparand > -INFINITY ? nextafterl(comparand, -INFINITY) : NAN;
        interval.high = comparand == 0 ? -DBL_TRUE_MIN : interval.high;
        break;
    case NADIR_IF_LESS_EQUAL:
    case NADIR_IF_ABS_LESS_EQUAL:
        interval.high = comparand;
        break;
    case NADIR_IF_GREATER:
    case NADIR_IF_ABS_GREATER:
        interval.low = comparand < INFINITY ? nextafterl(comparand, INFINITY) : NAN;
        interval.low = comparand == 0 ? DBL_TRUE_MIN : interval.low;
        break;
    case NADIR_IF_GREATER_EQUAL:
    case NADIR_IF_ABS_GREATER_EQUAL:
        interval.low = comparand;
        break;
    case NADIR_IF_INF:
        interval.low = INFINITY;
        break;
    case NADIR_IF_NAN:
        break;
    }
    return interval;
}

static void set_real_interval(struct plan *plan, struct interval interval) {
    if (!(interval.low <= interval.high) && interval.outside && plan->skip_nan)
        interval = (struct interval){-INFINITY, INFINITY, false, false}; /* all that is left */
    double low = (double)interval.low;
    double high = (double)interval.high;
    low = low < interval.low ? nextafter(low, INFINITY) : low;
    high = high > interval.high ? nextafter(high, -INFINITY) : high;
    plan->match_low = f64_bits(low);
    plan->match_high = f64_bits(high);
    plan->match_low_f32 = (float)low < low ? nextafterf((float)low, INFINITY) : (float)low;
    plan->match_high_f32 = (float)high > high ? nextafterf((float)high, -INFINITY) : (float)high;
    plan->match_abs = interval.of_sizes;
    plan->match_outside = interval.outside;
}

/* The least whole element whose value, as a double, is `bound` or more. */
static exact least_reaching(exact bound, double scale) {
    enum { BEYOND_BYTES = 1024 };
    if (scale == 1)
        return ceill(bound);
    const exact estimate = bound / scale;
    if (!(fabsl(estimate) < BEYOND_BYTES))
        return estimate;
    int element = (int)estimate - 1;
    while (element * scale < bound)
        element++;
    return element;
}

static void set_integer_interval(struct plan *plan, struct interval interval) {
    const struct input *in = plan->in;
    exact low = least_reaching(interval.low, in->scale);
    exact high = -least_reaching(-interval.high, in->scale);
    if (interval.of_sizes && interval.high == INFINITY && !isnan(low)) { /* all but those near 0 */
        interval.outside = !interval.outside;
        high = low - 1;
        low = -high;
    } else if (interval.of_sizes && !isnan(low)) {
        low = -high;
    }
    low += in->zero_point;
    high += in->zero_point;
    if (in->type == NADIR_BOOL) { /* any byte but 0 stands for 1 */
        low = low > 1 ? INFINITY : low;
        high = high >= 1 ? INFINITY : high;
    }
    const bool is_signed = type_is_signed(in->type);
    const exact most = (exact)(UINT64_MAX >> (64 - 8 * type_bytes(in->type) + is_signed));
    const exact least = is_signed ? -most - 1 : 0;
    low = low < least ? least : low;
    high = high > most ? most : high;
    const bool empty = !(low <= high); /* which is the outside of everything */
    plan->match_low = integer_word(empty ? least : low);
    plan->match_high = integer_word(empty ? most : high);
    plan->match_outside = interval.outside != empty;
}

/* The most steps of `scale` that are within the tolerance. */
static uint64_t whole_tolerance(double tolerance, double scale) {
    const double steps = floor(tolerance / scale);
    if (!(steps < 0x1p64))
        return UINT64_MAX;
    return (uint64_t)steps - (scale != 1 && fma(steps, scale, -tolerance) > 0);
}

void nadir_impl_plan_comparisons(const struct nadir_reduction *request, unsigned traits,
                                 struct plan *plan) {
    if (plan->map == MAP_DIFFERS) {
        plan->tolerance = plan->integer ? whole_tolerance(request->tolerance, plan->in->scale)
                                        : f64_bits(request->tolerance);
        return;
    }
    const struct interval interval =
        traits & (MATCH_ZERO | MATCH_NONZERO)
            ? (struct interval){.outside = traits & MATCH_NONZERO}
            : interval_of(request->condition, scalar_value(request->comparand), request->tolerance);
    if (plan->integer)
        set_integer_interval(plan, interval);
    else
        set_real_interval(plan, interval);
}
