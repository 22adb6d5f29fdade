/* Finish: from the state of all of a result's elements to the outputs. */
#ifndef NADIR_REDUCE_FINISH_H
#define NADIR_REDUCE_FINISH_H

#include "combine.h"

INLINE void write_bits(const struct plan *plan, const struct place *place, int operand,
                       uint64_t bits) {
    const struct output *out = output_of(plan, operand);
    store_bits(type_bytes(out->type), out->data + place->offset[operand], bits);
}

INLINE double channel_factor(const struct plan *plan, const struct place *place, int input) {
    return plan->in[input].scales ? plan->in[input].scales[place->offset[X_CHANNEL + input]] : 1;
}

INLINE void write_real(const struct plan *plan, const struct place *place, int operand,
                       struct scaled value) {
    const struct output *out = output_of(plan, operand);
    if (!out->data)
        return;
    if (out->rescaled) {
        struct scaled factor = out->factor;
        if (out->channel_factors)
            factor = rescaled_product(
                factor,
                unscaled(channel_factor(plan, place, IN_X) *
                         (out->channel_factors > 1 ? channel_factor(plan, place, IN_Y) : 1)));
        value = scaled_multiply(value, factor);
        if (!is_zero(out->divisor))
            value = scaled_divide(value, unscaled(out->divisor));
    }
    write_bits(plan, place, operand,
               real_bits(out->type, scaled_value(value), plan->rounding, out->zero_point));
}

INLINE void write_word(const struct plan *plan, const struct place *place, int operand,
                       bool is_signed, uint64_t word) {
    const struct output *out = output_of(plan, operand);
    const bool negative = is_signed && word >> 63;
    const struct whole value = {negative ? 0 - word : word, false, negative};
    if (out->whole && out->data)
        write_bits(plan, place, operand, integer_bits(out->type, value, false));
    else if (out->data)
        write_real(plan, place, operand, unscaled(integer_as_real(is_signed, word)));
}

/* An element, or NaN if none was `found`. */
INLINE void write_element(const struct plan *plan, const struct place *place, int operand,
                          bool integer, bool found, uint64_t word) {
    if (found && integer)
        write_word(plan, place, operand, plan->signed_total, word);
    else
        write_real(plan, place, operand, unscaled(found ? as_f64(word) : NAN));
}

INLINE void write_index(const struct plan *plan, const struct place *place, uint64_t index) {
    if (output_of(plan, OUT_INDEX)->data)
        store_bits(8, output_of(plan, OUT_INDEX)->data + place->offset[OUT_INDEX], index);
}

/* A 128-bit magnitude over a count, rounded once. */
OUTLINED struct whole rounded_quotient(uint64_t high, uint64_t low, uint64_t count, int rounding) {
    struct whole quotient = {0, high >= count, false};
    uint64_t rest = quotient.huge ? 0 : high;
    if (!(high | low >> 63)) {
        int64_t digits = (int64_t)low;
        rest = (uint64_t)take_digit(&digits, (int64_t)count);
        quotient.magnitude = (uint64_t)digits;
    } else {
        LANES_ROLLED
        for (int bit = 63; bit >= 0; bit--) {
            rest = rest << 1 | (low >> bit & 1);
            quotient.magnitude = quotient.magnitude << 1 | (rest >= count);
            rest -= rest >= count ? count : 0;
        }
    }
    const bool tie_goes_up = rounding == NADIR_ROUND_HALF_AWAY || quotient.magnitude & 1;
    if (rounding != NADIR_ROUND_TOWARD_ZERO && 2 * rest + tie_goes_up > count)
        quotient.huge |= ++quotient.magnitude == 0;
    return quotient;
}

INLINE struct scaled mean_of(struct scaled total, int64_t count) {
    return count > 0 ? scaled_divide(total, unscaled((double)count)) : unscaled(NAN);
}

INLINE void finish_real_sum(const struct plan *plan, int combiner, const struct place *place,
                            struct scaled total, int64_t count) {
    if (plan->init_kind == REAL_INIT) {
        total = rescaled_sum(plan->real_init, total);
        if (combiner == SUM_F32)
            total.value = as_f64(round_to_24_bits(f64_bits(total.value)));
    }
    /* Whether a sum of -0 met a padding +0 must not show. */
    total.value = is_zero(total.value) ? 0 : total.value;
    if (combiner != SUM_F32 && plan->finish != FINISH_TOTAL)
        total = plan->finish == FINISH_MEAN ? mean_of(total, count) : scaled_root(total);
    write_real(plan, place, OUT_VALUE, total);
}

INLINE void finish_exact_sum(const struct plan *plan, const struct place *place, struct state total,
                             int64_t count) {
    const struct output *out = output_of(plan, OUT_VALUE);
    if (plan->init_kind == WHOLE_INIT)
        total = add_exact(total, exact_state(plan->signed_total, plan->whole_init));
    if (!out->whole || !out->data || plan->init_kind == REAL_INIT || plan->finish == FINISH_ROOT ||
        (plan->finish == FINISH_MEAN && (count == 0 || out->type == NADIR_BOOL))) {
        finish_real_sum(plan, SUM_REAL, place, unscaled(exact_as_real(total)), count);
        return;
    }
    const bool negative = total.word[2] >> 63;
    const struct state size = negative ? negate_exact(total) : total;
    struct whole value = {size.word[0], (size.word[1] | size.word[2]) != 0, false};
    if (plan->finish == FINISH_MEAN)
        value = rounded_quotient(size.word[1], size.word[0], (uint64_t)count, plan->rounding);
    value.negative = negative;
    write_bits(plan, place, OUT_VALUE, integer_bits(out->type, value, plan->wraps));
}

INLINE double clamped_cosine(double cosine) { return cosine > 1 ? 1 : cosine < -1 ? -1 : cosine; }

/* One root of a product, rather than a product of roots, gives parallel vectors exactly 1. */
INLINE struct scaled ratio_of_sums(const struct plan *plan, struct state sums) {
    const struct scaled first = scaled_word(sums, 0);
    const struct scaled second = scaled_word(sums, 2);
    const struct scaled third = scaled_word(sums, 4);
    if (plan->finish == FINISH_JACCARD) /* the distance over the greater does not cancel */
        return is_finite(first.value) || is_nan(first.value)
                   ? scaled_divide(first, second)
                   : unscaled(1 - scaled_value(scaled_divide(third, second)));
    const double cosine = clamped_cosine(
        scaled_value(scaled_divide(first, scaled_root(scaled_multiply(second, third)))));
    return unscaled(plan->finish == FINISH_COSINE ? cosine : 1 - cosine);
}

INLINE void finish_product(const struct plan *plan, const struct place *place, struct state total) {
    const struct output *out = output_of(plan, OUT_VALUE);
    struct scaled product = scaled_word(total, 0);
    if (plan->integer && out->whole && plan->finish == FINISH_TOTAL) {
        uint64_t wrapped = total.word[WRAPPED_WORD];
        double rough = scaled_value(product);
        if (plan->init_kind == WHOLE_INIT) {
            wrapped *= plan->whole_init;
            rough *= integer_as_real(plan->signed_total, plan->whole_init);
        }
        /* Wrapping takes off 2^64 or more, which even a rough product shows. Its NaN is a 0. */
        struct whole value = {rough < 0 ? 0 - wrapped : wrapped, false, rough < 0};
        value.huge = fabs(rough) > (double)value.magnitude + 0x1p63;
        write_bits(plan, place, OUT_VALUE, integer_bits(out->type, value, plan->wraps));
        return;
    }
    if (f64_bits(plan->unit.value) != f64_bits(1) || plan->unit.exponent)
        product = rescaled_product(product, scaled_power(plan->unit, place->count));
    if (plan->finish == FINISH_LOG_ENERGY) {
        product = normalised(product);
        /* Near 1, the two parts of the logarithm would cancel. */
        product = product.exponent == -1 ? unscaled(product.value / 2) : product;
        const double twos = (double)product.exponent;
        const double logarithm = twos * LN2_HIGH + (twos * LN2_LOW + real_log(fabs(product.value)));
        product = unscaled(2 * logarithm + (plan->init_kind ? scaled_value(plan->real_init) : 0));
    } else if (plan->init_kind) {
        product = rescaled_product(product, plan->real_init);
    }
    write_real(plan, place, OUT_VALUE, product);
}

INLINE void finish_extreme(const struct plan *plan, const struct place *place, struct state best) {
    if (plan->init_kind == WHOLE_INIT)
        best = merge_extremes(plan, best, state_of(plan->whole_init, 0, 0));
    const bool integer = plan->integer;
    bool found = best.word[1] != NO_INDEX;
    if (!found && plan->floor_zero) {
        best.word[0] = 0;
        found = true;
    }
    if (plan->init_kind == REAL_INIT) {
        const uint64_t init = f64_bits(scaled_value(plan->real_init));
        const uint64_t word =
            integer ? f64_bits(integer_as_real(plan->signed_total, best.word[0])) : best.word[0];
        if (!found ||
            real_rank(init, plan->descending, false) < real_rank(word, plan->descending, false)) {
            if (integer) {
                write_bits(plan, place, OUT_VALUE, plan->whole_init);
                return;
            }
            best.word[0] = init;
            found = true;
        }
    }
    write_element(plan, place, OUT_VALUE, integer, found, best.word[0]);
    write_index(plan, place, best.word[1]);
}

INLINE void finish_matches(const struct plan *plan, const struct axis *axes,
                           const struct place *place, struct state total) {
    if (plan->indexed) {
        const int64_t index = marked_index(plan, total.word[0]);
        const bool reads = index >= 0 && output_of(plan, OUT_VALUE)->data;
        const struct place at = locate_element(plan, axes, *place, reads ? index : 0);
        write_element(plan, place, OUT_VALUE, plan->integer, reads,
                      reads ? read_element(plan, &at, IN_X) : 0);
        write_index(plan, place, (uint64_t)index);
        return;
    }
    struct state tally = state_of(total.word[0], 0, 0);
    if (plan->stops) /* the plan holds an init as a match or none, and adds it to nothing */
        tally.word[0] = ((total.word[0] | plan->whole_init) != 0) == (plan->finish == FINISH_ANY);
    finish_exact_sum(plan, place, tally, place->count - (int64_t)total.word[1]);
}

INLINE void finish_span(const struct plan *plan, int combiner, const struct place *place,
                        struct state span) {
    const bool integer = combiner == SPAN_INT;
    const int64_t count = place->count - (integer ? 0 : (int64_t)span.word[SKIPPED_WORD]);
    write_element(plan, place, OUT_MIN, integer, count > 0, span.word[LEAST_WORD]);
    write_element(plan, place, OUT_MAX, integer, count > 0, span.word[GREATEST_WORD]);
    if (integer)
        finish_exact_sum(plan, place, span, count);
    else
        finish_real_sum(plan, SUM_REAL, place, scaled_word(span, 0), count);
}

INLINE void finish_moments(const struct plan *plan, const struct place *place,
                           struct state moments) {
    const double count = (double)moments.word[COUNT_WORD];
    if (output_of(plan, OUT_MEAN)->data)
        write_real(plan, place, OUT_MEAN,
                   count > 0 ? rescaled_sum(unscaled(real_word(moments, ORIGIN_WORD)),
                                            scaled_word(moments, OFFSET_WORD))
                             : unscaled(NAN));
    const double freedom = count > 0 && count > plan->parameter ? count - plan->parameter : NAN;
    const struct scaled variance =
        scaled_divide(scaled_word(moments, DEVIATIONS_WORD), unscaled(freedom));
    write_real(plan, place, OUT_VALUE,
               plan->finish == FINISH_ROOT ? scaled_root(variance) : variance);
}

INLINE struct scaled under_maximum(const struct plan *plan, struct state total) {
    if (plan->init_kind)
        total = merge_under_maximum(
            plan, total, state_of(f64_bits(scaled_value(plan->real_init)), f64_bits(0), 0));
    const double top = real_word(total, 0);
    if (!is_finite(top) || (plan->map == MAP_ABS && is_zero(top)))
        return unscaled(top);
    const double logarithm = real_log1p(real_word(total, 1));
    if (plan->map == MAP_VALUE)
        return unscaled(top + logarithm);
    /* A small p can make the root overflow although the norm does not. */
    const double power = fmin(logarithm / plan->parameter, 1e5);
    const double twos = power > 500 ? rint(power * LOG2_E) : 0;
    return rescaled_product(
        unscaled(top),
        scaled_by(real_exp(power - twos * LN2_HIGH - twos * LN2_LOW), (int64_t)twos));
}

INLINE void finish(const struct plan *plan, const struct axis *axes, int combiner,
                   const struct place *place, struct state total) {
    switch (combiner) {
    case SUM_INT:
        finish_exact_sum(plan, place, total, place->count);
        break;
    case SUM_REAL:
    case SUM_F32:
        finish_real_sum(plan, combiner, place, scaled_word(total, 0),
                        place->count - (int64_t)total.word[SKIPPED_WORD]);
        break;
    case SUMS:
        write_real(plan, place, OUT_VALUE, ratio_of_sums(plan, total));
        break;
    case PRODUCT:
        finish_product(plan, place, total);
        break;
    case EXTREME:
        finish_extreme(plan, place, total);
        break;
    case MATCHES:
        finish_matches(plan, axes, place, total);
        break;
    case SPAN_INT:
    case SPAN_REAL:
        finish_span(plan, combiner, place, total);
        break;
    case MOMENTS:
        finish_moments(plan, place, total);
        break;
    default:
        write_real(plan, place, OUT_VALUE, under_maximum(plan, total));
    }
}

#endif
