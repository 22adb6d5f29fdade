#include "outputs.h"

INLINE void scatter(int width, const char *from, int count, char *to, ptrdiff_t stride) {
    for (ptrdiff_t i = 0; i < count; i++)
        store_bits(width, to + i * stride, load_bits(width, from + i * width));
}

char *start_output(const struct results *results, int operand) {
    const struct output *out = output_of(results->plan, operand);
    return kept_axes(results->program)->stride[operand] == type_bytes(out->type)
               ? out->data + results->tile->place.offset[operand]
               : results->scratch->results[1];
}

void end_output(const struct results *results, int operand, const char *packed) {
    const struct output *out = output_of(results->plan, operand);
    const ptrdiff_t stride = kept_axes(results->program)->stride[operand];
    char *to = out->data + results->tile->place.offset[operand];
    const int width = type_bytes(out->type);
    if (packed == to)
        return;
    if (stride == width)
        memcpy(to, packed, (size_t)results->count * width);
    else if (width >= 4)
        width == 8 ? scatter(8, packed, results->count, to, stride)
                   : scatter(4, packed, results->count, to, stride);
    else
        width == 2 ? scatter(2, packed, results->count, to, stride)
                   : scatter(1, packed, results->count, to, stride);
}

INLINE void narrow_words(int width, const uint64_t *words, int count, char *restrict to) {
    for (ptrdiff_t i = 0; i < count; i++)
        store_bits(width, to + i * width, words[i]);
}

void write_low_bits(const struct results *results, int operand, const uint64_t *words) {
    const int width = type_bytes(output_of(results->plan, operand)->type);
    char *to = width == 8 ? (char *)words : start_output(results, operand);
    if (width == 4)
        narrow_words(4, words, results->count, to);
    else if (width == 2)
        narrow_words(2, words, results->count, to);
    else if (width == 1)
        narrow_words(1, words, results->count, to);
    end_output(results, operand, to);
}

/* The least and the greatest number of an integer type, within those of NADIR_I64. */
static int64_t greatest_of(int type) {
    return (int64_t)(UINT64_MAX >>
                     (64 - 8 * type_bytes(type) + (type_is_signed(type) || type == NADIR_U64)));
}

static int64_t least_of(int type) { return type_is_signed(type) ? -greatest_of(type) - 1 : 0; }

static void round_to_integers(const struct output *out, int rounding, uint64_t *numbers,
                              int count) {
    if (rounding != NADIR_ROUND_NEAREST_EVEN || out->type == NADIR_BOOL ||
        type_bytes(out->type) == 8) {
        for (int i = 0; i < count; i++)
            numbers[i] = real_bits(out->type, as_f64(numbers[i]), rounding, out->zero_point);
        return;
    }
    const vf64 least = vf64_splat((double)(least_of(out->type) - out->zero_point));
    const vf64 greatest = vf64_splat((double)(greatest_of(out->type) - out->zero_point));
    EACH_VECTOR (at, count) {
        const vector bits = load(numbers + at);
        const vf64 x = (vf64)(bits & ~unordered(NADIR_F64, bits, bits));
        const vf64 clamped = WHERE(x < least, least, WHERE(x > greatest, greatest, x));
        store(numbers + at, (vector)(clamped + ROUNDER) + (uint64_t)out->zero_point);
    }
}

/* Multiplies each result by its channel's scales, and by `factor`, in the order that write_real
 * does. */
static void scale_by_channel(const struct results *results, int factors, double factor,
                             uint64_t *reals) {
    static const float one = 1;
    const struct tile *tile = results->tile;
    for (int strip = 0; strip < tile->strips; strip++, reals += tile->width) {
        const struct place start =
            place_in_tile(results->program, tile, (int64_t)strip * tile->width);
        const float *scales[2];
        ptrdiff_t steps[2];
        for (int input = 0; input < 2; input++) {
            const float *all = input < factors ? results->plan->in[input].scales : NULL;
            scales[input] = all ? all + start.offset[X_CHANNEL + input] : &one;
            steps[input] = all ? kept_axes(results->program)->stride[X_CHANNEL + input] : 0;
        }
        for (ptrdiff_t i = 0; i < tile->width; i++)
            reals[i] = f64_bits(
                as_f64(reals[i]) *
                (factor * ((double)scales[IN_X][i * steps[IN_X]] * scales[IN_Y][i * steps[IN_Y]])));
    }
}

void write_reals(const struct results *results, int operand, uint64_t *reals) {
    const struct output *out = output_of(results->plan, operand);
    const int count = results->count;
    if (!out->data)
        return;
    const double factor = scaled_value(out->factor);
    if (out->channel_factors)
        scale_by_channel(results, out->channel_factors, factor, reals);
    EACH_VECTOR (at, out->rescaled && !out->channel_factors ? count : 0)
        store(reals + at, (vector)((vf64)load(reals + at) * factor));
    EACH_VECTOR (at, out->divisor != 0 ? count : 0)
        store(reals + at, (vector)((vf64)load(reals + at) / out->divisor));
    if (out->type == NADIR_F64) {
        uint64_t *restrict to = (uint64_t *)start_output(results, operand);
        for (int i = 0; i < count; i++)
            to[i] = isnan(as_f64(reals[i])) ? QUIET_NAN : reals[i];
        end_output(results, operand, (char *)to);
        return;
    }
    if (out->type == NADIR_F32) {
        uint32_t *restrict to = (uint32_t *)start_output(results, operand);
        for (int i = 0; i < count; i++) {
            const float single = (float)as_f64(reals[i]);
            to[i] = isnan(single) ? QUIET_NAN_F32 : f32_bits(single);
        }
        end_output(results, operand, (char *)to);
        return;
    }
    if (out->type == NADIR_F16 || out->type == NADIR_BF16) {
        EACH_VECTOR (at, count)
            store(reals + at, half_bits((vf64)load(reals + at), out->type));
    } else {
        round_to_integers(out, results->plan->rounding, reals, count);
    }
    write_low_bits(results, operand, reals);
}

void write_words(const struct results *results, int operand, bool is_signed, uint64_t *words) {
    const struct output *out = output_of(results->plan, operand);
    const int type = is_signed ? NADIR_I64 : NADIR_U64;
    if (!out->data)
        return;
    if (!out->whole) {
        convert_numbers(type, words, results->count, NADIR_F64, words);
        write_reals(results, operand, words);
        return;
    }
    const vector least = splat(8, (uint64_t)least_of(out->type));
    const vector greatest = splat(8, (uint64_t)greatest_of(out->type));
    EACH_VECTOR (at, results->plan->wraps || out->type == type ? 0 : results->count) {
        const vector x = load(words + at);
        const vector low = below(NADIR_I64, x, least);
        store(words + at,
              out->type == NADIR_BOOL
                  ? equal(NADIR_I64, x, (vector){0}) + 1
                  : choose(is_signed ? low : below(NADIR_I64, x, (vector){0}),
                           is_signed ? least : greatest, lesser(NADIR_I64, x, greatest)));
    }
    write_low_bits(results, operand, words);
}

void write_real_sums(const struct results *given, int skipped_word) {
    const struct results results = *given; /* a copy, which the stores cannot change */
    const int finish = results.plan->finish;
    const bool counts_vary = results.tile->offsets || (skipped_word && results.plan->skip_nan);
    const vf64 count = vf64_splat((double)results.tile->place.count);
    EACH_VECTOR (at, results.count) {
        vf64 total = reals_at(&results, 0, at) + 0.0;
        if (finish == FINISH_MEAN) { /* of nothing, it is NaN even with an init */
            const vf64 divisor = counts_vary ? counts_at(&results, skipped_word, at) : count;
            total = (vf64)((vector)(total / divisor) | (vector)(divisor == 0.0));
        } else if (finish == FINISH_ROOT) {
            total = square_root(total);
        }
        store(results.states.words + at, (vector)total);
    }
    write_reals(given, OUT_VALUE, results.states.words);
}
