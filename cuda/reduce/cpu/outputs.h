/* Writes a tile's results, many at a time, in the types and with the strides of the outputs. */
#ifndef NADIR_REDUCE_CPU_OUTPUTS_H
#define NADIR_REDUCE_CPU_OUTPUTS_H

#include "program.h"

struct results {
    const struct program *program;
    const struct plan *plan;
    struct scratch *scratch;
    const struct tile *tile;
    struct states states;
    int count;
};

/* Where to pack an output's numbers: in place, or in a buffer for `end_output` to scatter. */
#define start_output VARIANT(start_output)
char *start_output(const struct results *results, int operand);

#define end_output VARIANT(end_output)
void end_output(const struct results *results, int operand, const char *packed);

/* Writes the low bits of each word. */
#define write_low_bits VARIANT(write_low_bits)
void write_low_bits(const struct results *results, int operand, const uint64_t *words);

/* `reals` are doubles, and are overwritten. */
#define write_reals VARIANT(write_reals)
void write_reals(const struct results *results, int operand, uint64_t *reals);

/* `words` are overwritten too. */
#define write_words VARIANT(write_words)
void write_words(const struct results *results, int operand, bool is_signed, uint64_t *words);

/* The first word holds doubles. */
#define write_real_sums VARIANT(write_real_sums)
void write_real_sums(const struct results *results, int skipped_word);

INLINE vf64 reals_at(const struct results *results, int word, ptrdiff_t at) {
    return (vf64)load(word_row(results->states, word) + at);
}

/* Each result's elements, less those in a word of skipped ones, if that is not 0. */
INLINE vf64 counts_at(const struct results *results, int skipped_word, ptrdiff_t at) {
    const int64_t *offsets = results->tile->offsets;
    if (!offsets && !(skipped_word && results->plan->skip_nan))
        return vf64_splat((double)results->tile->place.count);
    const int lanes = (int)smaller(results->count - at, LANES64);
    vector counts = offsets ? load_part(8, (const char *)(offsets + at + 1), lanes) -
                                  load_part(8, (const char *)(offsets + at), lanes)
                            : splat(8, (uint64_t)results->tile->place.count);
    counts -= skipped_word ? (vector)reals_at(results, skipped_word, at) : (vector){0};
    return (vf64)widen(NADIR_I64, NADIR_F64, counts, 0);
}

INLINE vf64 times_power_of_two(vf64 x, vector exponent) {
    if (!mask_bits(~equal(NADIR_I32, (exponent + 512) >> 10, (vector){0})))
        return x * (vf64)((exponent + 1023) << 52);
    for (int i = 0; i < 3; i++) { /* in parts that a double's exponent can be */
        const vector part =
            -lesser(NADIR_I64, -lesser(NADIR_I64, exponent, splat(8, 1000)), splat(8, 1000));
        exponent -= part;
        x *= (vf64)((part + 1023) << 52);
    }
    return x;
}

#endif
