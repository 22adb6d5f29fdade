/* The way round overflow and underflow. Fast loops work in plain floats. Where one may have left
 * their range, its elements are folded again here, one at a time, as scaled numbers. */
#ifndef NADIR_REDUCE_RESCUE_H
#define NADIR_REDUCE_RESCUE_H

#include "combine.h"

/* Whether a plain total may have lost more than rounding. `single` is for one made in floats. */
INLINE bool is_doubtful(double total, bool multiplied, bool single) {
    return !is_finite(total) ||
           (multiplied && exponent_of(total) < (single ? -100 : -SAFE_EXPONENT));
}

INLINE struct scaled scaled_distance(double x, double y) {
    const struct scaled gap = scaled_add(unscaled(x), unscaled(-y));
    return scaled_by(fabs(gap.value), gap.exponent);
}

INLINE struct scaled scaled_term(int map, double x, double y) {
    if (map == MAP_VALUE || map == MAP_ABS)
        return unscaled(map == MAP_ABS ? fabs(x) : x);
    if (map_takes_log(map)) {
        const double logarithm = real_log(map == MAP_ENTROPY ? x : fabs(x));
        if (map == MAP_LOG_ENERGY || is_zero(x))
            return unscaled(map == MAP_LOG_ENERGY ? 2 * logarithm : 0);
        return rescaled_product(
            rescaled_product(unscaled(x), map == MAP_ENTROPY ? unscaled(1) : scaled_by(x, 1)),
            unscaled(-logarithm));
    }
    if (map == MAP_SQUARE || map == MAP_PRODUCT)
        return rescaled_product(unscaled(x), unscaled(map == MAP_SQUARE ? x : y));
    const struct scaled distance = scaled_distance(x, y);
    return map == MAP_DISTANCE ? distance : rescaled_product(distance, distance);
}

/* The state of one element, or pair, for the combiners whose totals can leave the range. */
INLINE struct state state_of_element(const struct plan *plan, int combiner, double x, double y) {
    struct state state = identity(plan, combiner);
    if (plan->skip_nan && (is_nan(x) || is_nan(y))) {
        if (combiner == SUM_REAL || combiner == SPAN_REAL)
            state.word[SKIPPED_WORD] = 1;
        return state;
    }
    switch (combiner) {
    case SUMS:
        if (plan->map == MAP_JACCARD) { /* a NaN lands in the distance */
            state = scaled_state(scaled_distance(x, y));
            state = with_scaled(state, 2, unscaled(x < y ? y : x));
            return with_scaled(state, 4, unscaled(x < y ? x : y));
        }
        state = scaled_state(scaled_term(MAP_PRODUCT, x, y));
        state = with_scaled(state, 2, scaled_term(MAP_SQUARE, x, 0));
        return with_scaled(state, 4, scaled_term(MAP_SQUARE, y, 0));
    case PRODUCT:
        return with_scaled(state, 0, unscaled(x));
    case SPAN_REAL:
        state.word[0] = state.word[LEAST_WORD] = state.word[GREATEST_WORD] = f64_bits(x);
        return state;
    case MOMENTS: /* an infinity has a mean, but no variance */
        return is_finite(x) ? moments_state(1, x, 0, 0) : moments_state(1, 0, x, NAN);
    default:
        return scaled_state(scaled_term(plan->map, x, y));
    }
}

/* The state of `count` elements of the result at `place`, which are `step` apart from `first` on.
 * They are not whole. Two levels of totals keep rounding errors small. */
INLINE struct state rescue(const struct plan *plan, const struct axis *axes, int combiner,
                           const struct place *place, int64_t first, int64_t step, int count) {
    enum { RUN = 64 };
    combiner = combiner == SUM_F32 ? SUM_REAL : combiner;
    const bool binary = (combiner == SUM_REAL || combiner == SUMS) && map_is_binary(plan->map);
    struct state total = identity(plan, combiner);
    struct state run = total;
    LANES_ROLLED
    for (int done = 0, in_run = 0; done < count || in_run > 0;) {
        const bool ends_run = in_run == RUN || done == count;
        struct state other = total;
        if (!ends_run) {
            const struct place at = locate_element(plan, axes, *place, first + done++ * step);
            const double x = as_f64(read_element(plan, &at, IN_X));
            other = state_of_element(plan, combiner, x,
                                     binary ? as_f64(read_element(plan, &at, IN_Y)) : 0);
        }
        run = merge(plan, combiner, run, other);
        in_run = ends_run ? 0 : in_run + 1;
        if (ends_run) {
            total = run;
            run = identity(plan, combiner);
        }
    }
    return total;
}

#endif
