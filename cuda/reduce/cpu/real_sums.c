/* Folds whose totals are doubles. */
#include "loops.h"

INLINE vf64 sizes(vf64 x) { return (vf64)absolute(NADIR_F64, (vector)x); }

/* Zero, infinity and NaN get some finite logarithm, and their own factor then does what is right.
 */
INLINE vf64 entropy_term(int map, bool coarse, vf64 x) {
    if (map == MAP_LOG_ENERGY)
        return 2.0 * vf64_log(sizes(x), false);
    const vf64 product = vf64_log_ratio(sizes(x), vf64_splat(1), coarse) * x;
    return map == MAP_ENTROPY ? (vf64)((vector)-product | (vector)(x < 0.0)) : product * -2.0 * x;
}

INLINE struct totals add_to(struct totals totals, int plane, vf64 term) {
    totals.of[plane] = (vector)((vf64)totals.of[plane] + term);
    return totals;
}

INLINE struct totals add_product_to(struct totals totals, int plane, int type, vf64 x, vf64 y) {
    if (type != NADIR_F32)
        return add_to(totals, plane, x * y);
    totals.of[plane] = add_exact_product((vector)x, (vector)y, totals.of[plane]);
    return totals;
}

INLINE vf64 one_where(vector mask) { return (vf64)(mask & f64_bits(1)); }

INLINE struct totals add_deviation(int term, int type, struct totals totals, struct source source) {
    vf64 gap;
    if (type_is_float(type)) {
        gap = add_by_multiplier((vf64)load_as(type, NADIR_F64, source.x, source.count),
                                -source.centres);
    } else { /* in two parts, so that no bit is rounded off first */
        const vector x = load_for(type, type, source.x, source.count);
        gap = (upper_part(type, x) - source.centres) + lower_part(x);
    }
    if (term == TERM_COUNTED_DEVIATIONS) {
        const vector kept = ~unordered(NADIR_F64, (vector)gap, (vector)gap);
        gap = (vf64)((vector)gap & kept);
        totals = add_to(totals, 2, one_where(kept));
    }
    totals.of[0] = (vector)add_by_multiplier(gap, (vf64)totals.of[0]);
    totals = add_to(totals, 1, gap * gap);
    KEEP_IN_REGISTER(totals.of[1]); /* interleaving these would spill the totals */
    return totals;
}

/* A NaN adds nothing. Unless it is skipped, it is also the centre. */
INLINE struct totals add_under_centre(int term, bool coarse, struct totals totals, vf64 x,
                                      struct source source) {
    const vf64 top = source.centres;
    const double p = source.constants->p;
    x = term == TERM_POWER ? sizes(x) : x;
    const vf64 worth =
        term == TERM_POWER ? vf64_ratio_power(x, top, p, coarse) : vf64_exp(x - top, coarse);
    totals = add_to(totals, 0, (vf64)((vector)worth & (vector)(x < top)));
    return add_to(totals, 1, one_where((vector)(x == top)));
}

/* Moves most of a product's exponent to its second plane. With the exponent's two lowest bits left
 * out, the factor is a normal number for zeros and infinities too. */
INLINE struct totals move_exponent(struct totals totals) {
    const vector field = totals.of[0] & UINT64_C(0x7fc) << 52;
    totals.of[0] = multiply(NADIR_F64, totals.of[0], (UINT64_C(2045) << 52) - field);
    totals.of[1] += (field >> 52) - 1022;
    return totals;
}

INLINE struct totals multiply_totals(struct totals a, struct totals b) {
    return move_exponent(
        (struct totals){{multiply(NADIR_F64, a.of[0], b.of[0]), a.of[1] + b.of[1]}});
}

CONSTANT_FN int element_type(int term, int listed_type) {
    return map_takes_log(term) || term == TERM_EXPONENTIAL || term == TERM_POWER ? NADIR_F64
                                                                                 : listed_type;
}

INLINE struct totals add_terms(int term, int type, struct totals totals, struct source source) {
    if (term == TERM_DEVIATIONS || term == TERM_COUNTED_DEVIATIONS)
        return add_deviation(term, type, totals, source);
    const vf64 x = (vf64)load_as(element_type(term, type), NADIR_F64, source.x, source.count);
    const vf64 y = term >= MAP_PRODUCT && term <= MAP_JACCARD
                       ? (vf64)load_as(type, NADIR_F64, source.y, source.count)
                       : x;
    switch (term) {
    case MAP_SQUARE:
    case MAP_PRODUCT:
        return add_product_to(totals, 0, type, x, y);
    case MAP_COSINE:
        return add_product_to(add_product_to(add_product_to(totals, 0, type, x, y), 1, type, x, x),
                              2, type, y, y);
    case MAP_JACCARD:
        return add_to(add_to(totals, 0, sizes(x - y)), 1,
                      -(vf64)lesser(NADIR_F64, (vector)-x, (vector)-y));
    case TERM_EXPONENTIAL:
    case TERM_POWER:
        return add_under_centre(term, type == NADIR_F32, totals, x, source);
    case TERM_FACTOR:
        totals.of[0] = (vector)((vf64)totals.of[0] * x);
        return totals;
    default:
        return add_to(totals, 0,
                      map_takes_log(term)
                          ? entropy_term(term, type == NADIR_F32, x)
                          : (vf64)plain_term(term, NADIR_F64, (vector)x, (vector)y));
    }
}

/* A row has no joins between its factors, so each moves the exponent. */
INLINE struct totals multiply_in_row(int type, struct totals totals, struct source source) {
    return move_exponent(add_terms(TERM_FACTOR, type, totals, source));
}

CONSTANT_FN struct shape shape_of(int term, int type) {
    return (struct shape){
        type_bytes(element_type(term, type)),
        NADIR_F64,
        term == MAP_COSINE || term == TERM_COUNTED_DEVIATIONS ? 3
        : term >= MAP_JACCARD                                 ? 2
                                                              : 1,
        .identity = term == TERM_FACTOR ? f64_bits(1) : 0,
        .zeros_are_harmless = term <= MAP_JACCARD && term != MAP_LOG_ENERGY,
        .multiplies_floats = term == TERM_FACTOR && type == NADIR_F32,
        .has_centres = term >= TERM_DEVIATIONS && term <= TERM_POWER,
    };
}

/* clang-format off */
#define OF_FLOATS(X, term) X(term, F32) X(term, F64)
#define EACH_SUM(X)                                                                         \
    X(MAP_VALUE, F32) X(MAP_ABS, F32) X(MAP_SQUARE, F32) X(MAP_SQUARED_DISTANCE, F32)       \
    OF_FLOATS(X, MAP_ENTROPY) OF_FLOATS(X, MAP_SQUARE_ENTROPY) X(MAP_LOG_ENERGY, F64)       \
    OF_FLOATS(X, MAP_COSINE) OF_FLOATS(X, MAP_JACCARD)                                      \
    OF_FLOATS(X, TERM_DEVIATIONS) X(TERM_DEVIATIONS, I64) X(TERM_DEVIATIONS, U64)           \
    OF_FLOATS(X, TERM_COUNTED_DEVIATIONS) OF_FLOATS(X, TERM_EXPONENTIAL) OF_FLOATS(X, TERM_POWER)
/* clang-format on */

#define DEFINE_SUM(term, type) \
    DEFINE_FOLD(term##_##type, shape_of(term, NADIR_##type), add_F64, add_terms, term, NADIR_##type)
EACH_SUM(DEFINE_SUM)

#define DEFINE_PRODUCT(term, type)                                                              \
    DEFINE_ABSORB(row_of_##type, multiply_in_row, NADIR_##type)                                 \
    DEFINE_ABSORB(column_of_##type, add_terms, term, NADIR_##type)                              \
    DEFINE_LOOP(term##_##type, along, shape_of(term, NADIR_##type), row_of_##type##_absorb,     \
                multiply_totals)                                                                \
    DEFINE_LOOP(term##_##type, across, shape_of(term, NADIR_##type), column_of_##type##_absorb, \
                multiply_totals)
OF_FLOATS(DEFINE_PRODUCT, TERM_FACTOR)

#define LIST_FOLD(term, type) \
    [term][NADIR_##type] = {term##_##type##_along, term##_##type##_across, NADIR_F64},
const struct fold real_sums[TERM_COUNT][TYPE_COUNT] = {EACH_SUM(LIST_FOLD)
                                                           OF_FLOATS(LIST_FOLD, TERM_FACTOR)};
