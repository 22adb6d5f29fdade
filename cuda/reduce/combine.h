/* States: the empty one, and how two become one. */
#ifndef NADIR_REDUCE_COMBINE_H
#define NADIR_REDUCE_COMBINE_H

#include "elementary.h"
#include "numbers.h"

INLINE struct state state_of(uint64_t a, uint64_t b, uint64_t c) {
    const struct state state = {{a, b, c, 0, 0, 0}};
    return state;
}

INLINE double real_word(struct state state, int word) { return as_f64(state.word[word]); }

INLINE struct scaled scaled_word(struct state state, int word) {
    return scaled_by(real_word(state, word), (int64_t)state.word[word + 1]);
}

INLINE struct state with_scaled(struct state state, int word, struct scaled number) {
    state.word[word] = f64_bits(number.value);
    state.word[word + 1] = (uint64_t)number.exponent;
    return state;
}

INLINE struct state scaled_state(struct scaled number) {
    return with_scaled(state_of(0, 0, 0), 0, number);
}

INLINE struct state exact_state(bool is_signed, uint64_t word) {
    const uint64_t extension = is_signed ? 0 - (word >> 63) : 0;
    return state_of(word, extension, extension);
}

INLINE struct state moments_state(uint64_t count, double origin, double offset, double deviations) {
    const struct state state = {
        {count, f64_bits(origin), f64_bits(offset), 0, f64_bits(deviations), 0}};
    return state;
}

/* The wanted match has the greatest mark, and 0 is none. */
INLINE uint64_t match_mark(const struct plan *plan, int64_t index) {
    return (uint64_t)(plan->descending ? index + 1 : INT64_MAX - index);
}

INLINE int64_t marked_index(const struct plan *plan, uint64_t mark) {
    return plan->descending || !mark ? (int64_t)mark - 1 : INT64_MAX - (int64_t)mark;
}

INLINE struct state identity(const struct plan *plan, int combiner) {
    struct state state = state_of(0, 0, 0);
    switch (combiner) {
    case PRODUCT:
        return state_of(f64_bits(1), 0, 1);
    case EXTREME:
        return state_of(0, NO_INDEX, 0);
    case SPAN_INT:
        state.word[LEAST_WORD] = integer_rank(plan->is_signed, UINT64_MAX, false);
        state.word[GREATEST_WORD] = ~state.word[LEAST_WORD];
        return state;
    case SPAN_REAL:
        state.word[LEAST_WORD] = f64_bits(INFINITY);
        state.word[GREATEST_WORD] = f64_bits(-INFINITY);
        return state;
    case LOG_SUM:
        return state_of(f64_bits(plan->map == MAP_ABS ? 0 : -INFINITY), f64_bits(-1), 0);
    default:
        return state;
    }
}

INLINE struct state add_exact(struct state a, struct state b) {
    const uint64_t low = a.word[0] + b.word[0];
    const uint64_t middle = a.word[1] + b.word[1];
    const uint64_t carried = middle + (low < a.word[0]);
    a.word[2] += b.word[2] + (middle < a.word[1]) + (carried < middle);
    a.word[1] = carried;
    a.word[0] = low;
    return a;
}

INLINE struct state negate_exact(struct state value) {
    return add_exact(state_of(~value.word[0], ~value.word[1], ~value.word[2]), state_of(1, 0, 0));
}

INLINE struct state exact_product(bool is_signed, uint64_t x, uint64_t y) {
    const uint64_t x_sign = is_signed ? 0 - (x >> 63) : 0;
    const uint64_t y_sign = is_signed ? 0 - (y >> 63) : 0;
    const uint64_t high = multiply_high(x, y) - (y & x_sign) - (x & y_sign);
    return state_of(x * y, high, is_signed ? 0 - (high >> 63) : 0);
}

INLINE double exact_as_real(struct state value) {
    const bool negative = value.word[2] >> 63;
    const struct state size = negative ? negate_exact(value) : value;
    double real = (double)size.word[0];
    if (size.word[1] | size.word[2])
        real += ((double)size.word[2] * 0x1p64 + (double)size.word[1]) * 0x1p64;
    return as_f64(f64_bits(real) | (negative ? SIGN_BIT : 0));
}

INLINE struct state add_sums(struct state a, struct state b, int word) {
    return with_scaled(a, word, scaled_add(scaled_word(a, word), scaled_word(b, word)));
}

/* The sum of two floats, made as a double and then rounded thus, is their sum as floats. */
INLINE uint64_t round_to_24_bits(uint64_t bits) {
    const uint64_t dropped = (UINT64_C(1) << 29) - 1;
    return is_safe(as_f64(bits)) ? (bits + dropped / 2 + (bits >> 29 & 1)) & ~dropped : bits;
}

/* `word` is an element after the map. */
INLINE uint64_t rank_of(const struct plan *plan, bool integer, uint64_t word, bool descending) {
    return integer ? integer_rank(plan->signed_total, word, descending)
                   : real_rank(word, descending, plan->indexed);
}

INLINE struct state merge_extremes(const struct plan *plan, struct state a, struct state b) {
    const uint64_t a_rank = rank_of(plan, plan->integer, a.word[0], plan->descending);
    const uint64_t b_rank = rank_of(plan, plan->integer, b.word[0], plan->descending);
    const bool by_index = a_rank == b_rank || a.word[1] == NO_INDEX || b.word[1] == NO_INDEX;
    return (by_index ? b.word[1] < a.word[1] : b_rank < a_rank) ? b : a;
}

INLINE struct state widen_span(const struct plan *plan, bool integer, struct state a,
                               struct state b) {
    LANES_UNROLL
    for (int word = LEAST_WORD; word <= GREATEST_WORD; word++)
        if (rank_of(plan, integer, b.word[word], word == GREATEST_WORD) <
            rank_of(plan, integer, a.word[word], word == GREATEST_WORD))
            a.word[word] = b.word[word];
    return a;
}

/* Chan, Golub and LeVeque's update. A mean is kept as an origin near it and an offset, so that
 * the gap between two is accurate however large they are. */
INLINE struct state merge_moments(struct state a, struct state b) {
    if (!a.word[COUNT_WORD] || !b.word[COUNT_WORD])
        return a.word[COUNT_WORD] ? a : b;
    const struct scaled a_offset = scaled_word(a, OFFSET_WORD);
    const struct scaled b_offset = scaled_word(b, OFFSET_WORD);
    const struct scaled gap = scaled_add(
        scaled_add(unscaled(real_word(b, ORIGIN_WORD)), unscaled(-real_word(a, ORIGIN_WORD))),
        scaled_add(b_offset, scaled_negative(a_offset)));
    const double a_count = (double)a.word[COUNT_WORD];
    const bool evenly = a.word[COUNT_WORD] == b.word[COUNT_WORD];
    const double b_count = evenly ? 0 : (double)b.word[COUNT_WORD];
    const struct scaled shift = scaled_multiply(
        gap,
        evenly ? unscaled(0.5) : scaled_divide(unscaled(b_count), unscaled(a_count + b_count)));
    const struct scaled between = scaled_multiply(scaled_multiply(gap, shift), unscaled(a_count));
    a = add_sums(a, b, DEVIATIONS_WORD);
    a = with_scaled(a, DEVIATIONS_WORD, scaled_add(scaled_word(a, DEVIATIONS_WORD), between));
    a.word[COUNT_WORD] += b.word[COUNT_WORD];
    /* An infinite mean stays so, where its gap would make it NaN. */
    return with_scaled(a, OFFSET_WORD,
                       scaled_add(a_offset, is_finite(gap.value) ? shift : b_offset));
}

INLINE struct state merge_under_maximum(const struct plan *plan, struct state a, struct state b) {
    const bool a_leads = real_rank(a.word[0], true, true) <= real_rank(b.word[0], true, true);
    const struct state high = a_leads ? a : b;
    const struct state low = a_leads ? b : a;
    const double top = real_word(high, 0);
    const double worth = real_word(low, 0) == top || !is_finite(top) ? 1
                         : plan->map == MAP_VALUE
                             ? real_exp(real_word(low, 0) - top)
                             : real_ratio_power(real_word(low, 0), top, plan->parameter);
    return state_of(high.word[0], f64_bits(real_word(high, 1) + (1 + real_word(low, 1)) * worth),
                    0);
}

INLINE struct state merge(const struct plan *plan, int combiner, struct state a, struct state b) {
    switch (combiner) {
    case SUM_INT:
        return add_exact(a, b);
    case SPAN_INT:
        return widen_span(plan, true, add_exact(a, b), b);
    case SUM_REAL:
    case SUM_F32:
    case SPAN_REAL:
        a = add_sums(a, b, 0);
        a.word[0] = combiner == SUM_F32 ? round_to_24_bits(a.word[0]) : a.word[0];
        a.word[SKIPPED_WORD] += b.word[SKIPPED_WORD];
        return combiner == SPAN_REAL ? widen_span(plan, false, a, b) : a;
    case SUMS:
        return add_sums(add_sums(add_sums(a, b, 0), b, 2), b, 4);
    case PRODUCT:
        a.word[WRAPPED_WORD] *= b.word[WRAPPED_WORD];
        return with_scaled(a, 0, scaled_multiply(scaled_word(a, 0), scaled_word(b, 0)));
    case EXTREME:
        return merge_extremes(plan, a, b);
    case MATCHES:
        return state_of(plan->stops ? (uint64_t)larger((int64_t)a.word[0], (int64_t)b.word[0])
                                    : a.word[0] + b.word[0],
                        a.word[1] + b.word[1], 0);
    case MOMENTS:
        return merge_moments(a, b);
    default:
        return merge_under_maximum(plan, a, b);
    }
}

#endif
