/* Finishes a tile straight from its planes. Where each result has few elements, making states
 * would be most of the work. */
#include "outputs.h"

INLINE vector canonical(int type, vector x) {
    return choose(unordered(type, x, x),
                  type == NADIR_F32 ? splat(4, QUIET_NAN_F32) : splat(8, QUIET_NAN), x);
}

INLINE void test_tallies(int width, const char *tallies, int count, bool any, char *restrict to) {
    for (ptrdiff_t i = 0; i < count; i++)
        to[i] = (char)((load_bits(width, tallies + i * width) != 0) == any);
}

/* The pass's totals as doubles, in place if they are that already. */
static uint64_t *totals_as_reals(const struct results *results, const struct pass *pass) {
    char *totals = results->scratch->planes[pass->plane];
    if (pass->total_type == NADIR_F64)
        return (uint64_t *)totals;
    conversions[NADIR_F64][pass->total_type](
        totals, 0, 1, results->count, results->program->zero_point, results->scratch->results[0]);
    return (uint64_t *)results->scratch->results[0];
}

/* For totals that need no finish but a change of type. */
static void store_plane(const struct results *results, const struct pass *pass, int operand) {
    const struct output *out = output_of(results->plan, operand);
    const int type = pass->total_type;
    const int width = type_bytes(type);
    char *totals = results->scratch->planes[pass->plane];
    if (!out->data)
        return;
    if (!out->whole && (type != out->type || out->rescaled || !type_is_float(type))) {
        write_reals(results, operand, totals_as_reals(results, pass));
    } else if (type_is_float(type)) {
        for (char *at = totals; at < totals + (ptrdiff_t)results->count * width; at += LANE_BYTES)
            store(at, type == NADIR_F32 ? canonical(NADIR_F32, load(at))
                                        : canonical(NADIR_F64, load(at)));
        end_output(results, operand, totals);
    } else if (width == type_bytes(out->type)) {
        end_output(results, operand, totals);
    } else {
        uint64_t *words = (uint64_t *)results->scratch->results[0];
        convert_numbers(type, totals, results->count, NADIR_I64, words);
        write_low_bits(results, operand, words);
    }
}

/* A double holds any integer sum that takes only one plane. */
static void store_real_sums(struct results results) {
    const double zero_point = results.program->zero_point;
    uint64_t *sums = results.states.words = totals_as_reals(&results, results.program->passes);
    EACH_VECTOR (at, zero_point ? results.count : 0)
        store(sums + at, (vector)((vf64)load(sums + at) - zero_point * counts_at(&results, 0, at)));
    write_real_sums(&results, 0);
}

static void store_truths(const struct results *results) {
    const int width = type_bytes(results->program->passes->total_type);
    const char *tallies = results->scratch->planes[0];
    const bool any = results->plan->finish == FINISH_ANY;
    char *to = start_output(results, OUT_VALUE);
    width == 2   ? test_tallies(2, tallies, results->count, any, to)
    : width == 4 ? test_tallies(4, tallies, results->count, any, to)
                 : test_tallies(8, tallies, results->count, any, to);
    end_output(results, OUT_VALUE, to);
}

static void store_real_products(const struct results *results) {
    uint64_t *products = (uint64_t *)results->scratch->planes[0];
    EACH_VECTOR (at, results->count)
        store(products + at,
              (vector)times_power_of_two((vf64)load(products + at),
                                         load(results->scratch->planes[1] + 8 * at)));
    write_reals(results, OUT_VALUE, products);
}

void store_totals(const struct program *program, struct scratch *scratch, const struct tile *tile) {
    const struct plan *plan = program->plan;
    const struct results results = {program, plan, scratch, tile,
                                    .count = tile->width * tile->strips};
    if (plan->stops)
        store_truths(&results);
    else if (program->combiner == PRODUCT && !plan->wraps)
        store_real_products(&results);
    else if (plan->finish != FINISH_TOTAL || (program->combiner == SUM_INT && !plan->wraps))
        store_real_sums(results);
    else
        store_plane(&results, program->passes, OUT_VALUE);
    if (program->combiner == SPAN_INT || program->combiner == SPAN_REAL) {
        store_plane(&results, &program->passes[1], OUT_MIN);
        store_plane(&results, &program->passes[2], OUT_MAX);
    }
}
