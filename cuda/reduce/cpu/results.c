/* Finishes a tile's states. Where there are several, and none is out of the ordinary, vectors do
 * what finish.h does for one. */
#include "../finish.h"
#include "outputs.h"

enum { FEWEST_FOR_VECTORS = 4 };

static void write_elements(const struct results *results, int operand, int word) {
    if (results->plan->integer)
        write_words(results, operand, results->plan->signed_total, word_row(results->states, word));
    else
        write_reals(results, operand, word_row(results->states, word));
}

INLINE vector used_lanes(const struct results *results, ptrdiff_t at) {
    return first_bytes(8 * smaller(results->count - at, LANES64));
}

/* Whether the scaled numbers at `word` are all plain doubles, with room to multiply any two. */
static bool are_moderate(const struct results *results, int word) {
    vector trouble = {0};
    EACH_VECTOR (at, results->count) {
        const vf64 size = (vf64)absolute(NADIR_F64, (vector)reals_at(results, word, at));
        const vector extreme =
            (vector)(((size > 0x1p400) & (size < INFINITY)) | ((size < 0x1p-400) & (size > 0.0)));
        trouble |= (extreme | (vector)reals_at(results, word + 1, at)) & used_lanes(results, at);
    }
    return !mask_bits(~equal(NADIR_I32, trouble, (vector){0}));
}

/* How many bits hold every exact sum, with its sign: 52, 64, 127 or more. */
static int bits_in_sums(const struct results *results) {
    const vector zero = {0};
    vector over[3] = {0};
    EACH_VECTOR (at, results->count) {
        const vector low = (vector)reals_at(results, 0, at);
        const vector high = (vector)reals_at(results, 1, at);
        const vector used = used_lanes(results, at);
        over[0] |= (low + (UINT64_C(1) << 51)) >> 52 & used;
        over[1] |= (high ^ below(NADIR_I64, low, zero)) & used;
        over[2] |= ((vector)reals_at(results, 2, at) ^ (vector)((vi64)high >> 62)) & used;
    }
    return mask_bits(~equal(NADIR_I32, over[2], zero))   ? 192
           : mask_bits(~equal(NADIR_I32, over[1], zero)) ? 127
           : mask_bits(~equal(NADIR_I32, over[0], zero)) ? 64
                                                         : 52;
}

static bool write_exact_sums(const struct results *results) {
    const struct output *out = output_of(results->plan, OUT_VALUE);
    uint64_t *low = results->states.words;
    const int bits = results->plan->wraps ? 64 : bits_in_sums(results);
    if (results->plan->finish == FINISH_TOTAL && bits <= 64) {
        write_words(results, OUT_VALUE, true, low);
        return true;
    }
    /* Under 52 bits, a quotient of doubles rounds to the integer that the exact one does. */
    if (bits > (out->whole ? 52 : 127))
        return false;
    EACH_VECTOR (at, results->count)
        store(low + at, bits <= 64 ? widen(NADIR_I64, NADIR_F64, load(low + at), 0)
                                   : (vector)double_word_value(load(low + at),
                                                               (vector)reals_at(results, 1, at)));
    write_real_sums(results, 0);
    return true;
}

static bool write_ratios(const struct results *results) {
    const int finish = results->plan->finish;
    if (!are_moderate(results, 0) || !are_moderate(results, 2) || !are_moderate(results, 4))
        return false;
    EACH_VECTOR (at, results->count) {
        const vf64 first = reals_at(results, 0, at);
        const vf64 second = reals_at(results, 2, at);
        const vf64 third = reals_at(results, 4, at);
        vf64 ratio;
        if (finish == FINISH_JACCARD) {
            ratio = WHERE(first == INFINITY, third, first) / second;
            ratio = WHERE(first == INFINITY, 1.0 - ratio, ratio);
        } else {
            ratio = first / square_root(second * third);
            ratio = WHERE(ratio > 1.0, vf64_splat(1), WHERE(ratio < -1.0, vf64_splat(-1), ratio));
        }
        store(results->states.words + at,
              (vector)(finish == FINISH_COSINE_DISTANCE ? 1.0 - ratio : ratio));
    }
    write_reals(results, OUT_VALUE, results->states.words);
    return true;
}

static bool write_products(const struct results *results) {
    const struct plan *plan = results->plan;
    if (plan->wraps) {
        write_low_bits(results, OUT_VALUE, word_row(results->states, WRAPPED_WORD));
        return true;
    }
    const bool has_unit = plan->unit.value != 1 || plan->unit.exponent;
    if (results->program->passes->plane == WRAPPED_WORD || (has_unit && results->tile->offsets) ||
        output_of(plan, OUT_VALUE)->rescaled)
        return false;
    const struct scaled unit =
        normalised(scaled_power(plan->unit, has_unit ? results->tile->place.count : 0));
    EACH_VECTOR (at, results->count) {
        vf64 product = reals_at(results, 0, at) * unit.value;
        vector exponent = (vector)reals_at(results, 1, at) + (uint64_t)unit.exponent;
        if (plan->finish == FINISH_LOG_ENERGY) {
            const vf64 size = (vf64)absolute(NADIR_F64, (vector)product);
            const vector ordinary = (vector)((size > 0.0) & (size < INFINITY));
            /* Near 1, the two parts of the logarithm would cancel. */
            const vector shift = (((vector)size + (UINT64_C(1) << 51)) >> 52) - 1023;
            const vf64 twos = (vf64)widen(NADIR_I64, NADIR_F64, exponent + shift, 0);
            const vf64 rest = vf64_log((vf64)((vector)size - (shift << 52 & ordinary)), false);
            product = 2.0 * (twos * LN2_HIGH + (twos * LN2_LOW + rest));
        } else {
            product = times_power_of_two(product, exponent);
        }
        store(results->states.words + at, (vector)product);
    }
    write_reals(results, OUT_VALUE, results->states.words);
    return true;
}

static bool write_extremes(const struct results *results) {
    const struct plan *plan = results->plan;
    const struct output *out = output_of(plan, OUT_VALUE);
    uint64_t *values = results->states.words;
    const uint64_t *indices = word_row(results->states, 1);
    if (output_of(plan, OUT_INDEX)->data)
        write_low_bits(results, OUT_INDEX, indices);
    const bool as_words = plan->integer && out->whole;
    if (!out->data)
        return true;
    if (plan->integer && !as_words)
        convert_numbers(plan->signed_total ? NADIR_I64 : NADIR_U64, values, results->count,
                        NADIR_F64, values);
    const vector nothing = splat(8, as_words || plan->floor_zero ? 0 : QUIET_NAN);
    EACH_VECTOR (at, plan->offsets || plan->skip_nan || !plan->count ? results->count : 0)
        store(values + at, choose(below(NADIR_I64, load(indices + at), (vector){0}), nothing,
                                  load(values + at)));
    if (as_words)
        write_words(results, OUT_VALUE, plan->signed_total, values);
    else
        write_reals(results, OUT_VALUE, values);
    return true;
}

/* Reads the elements that matched into the second word, as words or as doubles. */
static void read_matches(const struct results *results, bool as_words) {
    const struct plan *plan = results->plan;
    const struct axis *axes = results->program->task->axes;
    const struct tile *tile = results->tile;
    const struct input *in = plan->in;
    const int width = type_bytes(in->type);
    const bool simply = plan->reduced_rank == 1 && !plan->dequantises;
    for (int strip = 0, i = 0; strip < tile->strips; strip++) {
        const struct place start = place_in_tile(results->program, tile, i);
        for (int column = 0; column < tile->width; column++, i++) {
            const int64_t index = (int64_t)results->states.words[i];
            uint64_t word = as_words ? 0 : QUIET_NAN;
            if (index >= 0 && simply) {
                const int64_t skipped = tile->offsets ? tile->offsets[i] - tile->offsets[0] : 0;
                word = load_bits(width, in->data + start.offset[IN_X] +
                                            column * kept_axes(results->program)->stride[IN_X] +
                                            (skipped + index) * axes->stride[IN_X]);
                word = as_words ? integer_value(in->type, word) - (uint64_t)in->zero_point
                                : f64_bits(real_value(in->type, word) - in->zero_point);
            } else if (index >= 0) {
                const struct place at =
                    locate_element(plan, axes, place_in_tile(results->program, tile, i), index);
                word = read_element(plan, &at, IN_X);
                word = plan->integer && !as_words
                           ? f64_bits(integer_as_real(plan->signed_total, word))
                           : word;
            }
            word_row(results->states, 1)[i] = word;
        }
    }
}

static bool write_matches(const struct results *results) {
    const struct plan *plan = results->plan;
    uint64_t *tallies = results->states.words;
    const vector zero = {0};
    if (plan->finish == FINISH_MEAN) {
        convert_numbers(NADIR_I64, tallies, results->count, NADIR_F64, tallies);
        write_real_sums(results, 1);
        return true;
    }
    EACH_VECTOR (at, plan->stops ? results->count : 0) { /* as marked_index and finish_matches do */
        const vector mark = load(tallies + at) | plan->whole_init;
        const vector none = equal(NADIR_I64, mark, zero);
        store(tallies + at, plan->indexed
                                ? (plan->descending ? mark - 1 : (INT64_MAX - mark) | none)
                            : plan->finish == FINISH_ANY ? none + 1
                                                         : none & 1);
    }
    if (!plan->indexed) {
        write_words(results, OUT_VALUE, true, tallies);
        return true;
    }
    if (output_of(plan, OUT_INDEX)->data)
        write_low_bits(results, OUT_INDEX, tallies);
    const struct output *out = output_of(plan, OUT_VALUE);
    if (!out->data)
        return true;
    read_matches(results, plan->integer && out->whole);
    if (plan->integer && out->whole)
        write_words(results, OUT_VALUE, plan->signed_total, word_row(results->states, 1));
    else
        write_reals(results, OUT_VALUE, word_row(results->states, 1));
    return true;
}

static bool write_span(const struct results *results) {
    const bool integer = results->plan->integer;
    bool has_empty = false;
    EACH_VECTOR (at, results->count)
        has_empty |= mask_bits((vector)(counts_at(results, integer ? 0 : SKIPPED_WORD, at) == 0.0) &
                               used_lanes(results, at)) != 0;
    if (has_empty || !(integer ? write_exact_sums(results) : are_moderate(results, 0)))
        return false;
    if (!integer)
        write_real_sums(results, SKIPPED_WORD);
    write_elements(results, OUT_MIN, LEAST_WORD);
    write_elements(results, OUT_MAX, GREATEST_WORD);
    return true;
}

static bool write_moments(const struct results *results) {
    const struct plan *plan = results->plan;
    uint64_t *means = word_row(results->states, OFFSET_WORD);
    uint64_t *spreads = word_row(results->states, DEVIATIONS_WORD);
    if (!are_moderate(results, OFFSET_WORD) || !are_moderate(results, DEVIATIONS_WORD))
        return false;
    const vf64 nan = vf64_splat(NAN);
    EACH_VECTOR (at, results->count) {
        const vf64 count =
            (vf64)widen(NADIR_I64, NADIR_F64, (vector)reals_at(results, COUNT_WORD, at), 0);
        const vf64 variance =
            (vf64)load(spreads + at) /
            WHERE((count > 0.0) & (count > plan->parameter), count - plan->parameter, nan);
        store(spreads + at,
              (vector)(plan->finish == FINISH_ROOT ? square_root(variance) : variance));
        store(means + at,
              (vector)WHERE(count > 0.0,
                            reals_at(results, ORIGIN_WORD, at) + (vf64)load(means + at), nan));
    }
    write_reals(results, OUT_VALUE, spreads);
    write_reals(results, OUT_MEAN, means);
    return true;
}

static bool write_under_maximum(const struct results *results) {
    const bool of_powers = results->plan->map == MAP_ABS;
    const double p = results->plan->parameter;
    if (of_powers && p < 0.1) /* the root might overflow */
        return false;
    EACH_VECTOR (at, results->count) {
        const vf64 top = reals_at(results, 0, at);
        const vf64 logarithm = vf64_log1p(reals_at(results, 1, at));
        const vf64 result = of_powers ? top * vf64_exp(logarithm / p, false) : top + logarithm;
        store(results->states.words + at, (vector)WHERE(top * 0.0 == 0.0, result, top));
    }
    write_reals(results, OUT_VALUE, results->states.words);
    return true;
}

/* False, having changed nothing, if the results need the care of finish.h. */
static bool write_as_vectors(const struct results *results) {
    const struct plan *plan = results->plan;
    if (results->count < FEWEST_FOR_VECTORS || plan->init_kind || !has_plain_factors(plan))
        return false;
    switch (results->program->combiner) {
    case SUM_INT:
        return write_exact_sums(results);
    case SUM_REAL:
    case SUM_F32:
        if (!are_moderate(results, 0))
            return false;
        write_real_sums(results, SKIPPED_WORD);
        return true;
    case SUMS:
        return write_ratios(results);
    case PRODUCT:
        return write_products(results);
    case EXTREME:
        return write_extremes(results);
    case MATCHES:
        return write_matches(results);
    case SPAN_INT:
    case SPAN_REAL:
        return write_span(results);
    case MOMENTS:
        return write_moments(results);
    default:
        return write_under_maximum(results);
    }
}

/* Where the init is like one more element's state, joins it to each. False if it is not. */
static bool join_init(const struct results *results) {
    const struct plan *plan = results->plan;
    const int combiner = results->program->combiner;
    const bool is_real = plan->init_kind == REAL_INIT;
    struct state init;
    if (combiner == SUM_INT && !is_real)
        init = exact_state(plan->signed_total, plan->whole_init);
    else if ((combiner == SUM_REAL || combiner == SUM_F32) && is_real)
        init = scaled_state(plan->real_init);
    else if (combiner == EXTREME && is_real != plan->integer)
        init = state_of(is_real ? f64_bits(scaled_value(plan->real_init)) : plan->whole_init, 0, 0);
    else
        return false;
    enum { AT_ONCE = 256 };
    const struct states inits = states_at(results->scratch->copies, AT_ONCE);
    for (int i = 0; i < smaller(results->count, AT_ONCE); i++)
        set_state(combiner, inits, i, init);
    for (int done = 0; done < results->count; done += AT_ONCE)
        merge_states(results->program, states_from(results->states, done), inits,
                     (int)smaller(results->count - done, AT_ONCE));
    return true;
}

void finish_tile(const struct program *program, struct scratch *scratch, const struct tile *tile,
                 struct states states) {
    struct results results = {program, program->plan, scratch,
                              tile,    states,        tile->width * tile->strips};
    struct plan without_init;
    if (results.plan->init_kind && results.count >= FEWEST_FOR_VECTORS && join_init(&results)) {
        without_init = *results.plan;
        without_init.init_kind = NO_INIT;
        results.plan = &without_init;
    }
    if (write_as_vectors(&results))
        return;
    for (int result = 0; result < results.count; result++) {
        const struct place place = place_in_tile(program, tile, result);
        finish(results.plan, program->task->axes, program->combiner, &place,
               state_at(program->combiner, states, result));
    }
}
