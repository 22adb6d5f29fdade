#include "operations.h"

enum {
    ARG = NEEDS_ELEMENTS | INDEXED | REFUSES_INIT,
    SEARCH = STOPS | INDEXED | REFUSES_INIT | ONE_SCALE,
};

/* clang-format off */
#define OP(op, name, map, for_reals, for_integers, finish, result, scaling, traits) \
    [NADIR_##op] = {name, MAP_##map, for_reals, for_integers, FINISH_##finish, RESULT_##result, scaling, traits}

static const struct operation operations[] = {
    OP(SUM,          "sum",          VALUE,  SUM_REAL,  SUM_INT,   TOTAL, TOTAL,   LINEAR,    0),
    OP(PRODUCT,      "product",      VALUE,  PRODUCT,   PRODUCT,   TOTAL, TOTAL,   COMPOUND,  ONE_SCALE),
    OP(MIN,          "min",          VALUE,  EXTREME,   EXTREME,   TOTAL, ELEMENT, LINEAR,    NEEDS_ELEMENTS),
    OP(MAX,          "max",          VALUE,  EXTREME,   EXTREME,   TOTAL, ELEMENT, LINEAR,    NEEDS_ELEMENTS | DESCENDING),
    OP(MEAN,         "mean",         VALUE,  SUM_REAL,  SUM_INT,   MEAN,  REAL,    LINEAR,    0),
    OP(SUM_SQUARES,  "sum_squares",  SQUARE, SUM_REAL,  SUM_INT,   TOTAL, TOTAL,   QUADRATIC, 0),
    OP(SUM_ABS,      "sum_abs",      ABS,    SUM_REAL,  SUM_INT,   TOTAL, TOTAL,   LINEAR,    0),
    OP(MEAN_ABS,     "mean_abs",     ABS,    SUM_REAL,  SUM_INT,   MEAN,  REAL,    LINEAR,    0),
    OP(MIN_ABS,      "min_abs",      ABS,    EXTREME,   EXTREME,   TOTAL, ELEMENT, LINEAR,    NEEDS_ELEMENTS),
    OP(MAX_ABS,      "max_abs",      ABS,    EXTREME,   EXTREME,   TOTAL, ELEMENT, LINEAR,    NEEDS_ELEMENTS | DESCENDING),
    OP(NORM1,        "norm1",        ABS,    SUM_REAL,  SUM_INT,   TOTAL, REAL,    LINEAR,    0),
    OP(NORM2,        "norm2",        SQUARE, SUM_REAL,  SUM_INT,   ROOT,  REAL,    LINEAR,    0),
    OP(NORM_P,       "norm_p",       ABS,    LOG_SUM,   LOG_SUM,   TOTAL, REAL,    LINEAR,    0),
    OP(NORM_MAX,     "norm_max",     ABS,    EXTREME,   EXTREME,   TOTAL, REAL,    LINEAR,    DESCENDING | FLOOR_ZERO),
    OP(VARIANCE,     "variance",     VALUE,  MOMENTS,   MOMENTS,   TOTAL, REAL,    QUADRATIC, REFUSES_INIT),
    OP(STD,          "std",          VALUE,  MOMENTS,   MOMENTS,   ROOT,  REAL,    LINEAR,    REFUSES_INIT),
    OP(LOG_SUM_EXP,  "log_sum_exp",  VALUE,  LOG_SUM,   LOG_SUM,   TOTAL, REAL,    UNKNOWN,   0),
    OP(MIN_MAX_MEAN, "min_max_mean", VALUE,  SPAN_REAL, SPAN_INT,  MEAN,  REAL,    LINEAR,    NEEDS_ELEMENTS | REFUSES_INIT),

    OP(ENTROPY,        "entropy",        ENTROPY,        SUM_REAL, SUM_REAL, TOTAL, REAL, UNKNOWN, 0),
    OP(SQUARE_ENTROPY, "square_entropy", SQUARE_ENTROPY, SUM_REAL, SUM_REAL, TOTAL, REAL, UNKNOWN, 0),
    OP(LOG_ENERGY,     "log_energy",     VALUE,          PRODUCT,  PRODUCT,  LOG_ENERGY, REAL, COMPOUND, ONE_SCALE),

    OP(ANY,           "any",           MATCH, MATCHES, MATCHES, ANY,   BOOL,    INVARIANT, MATCH_NONZERO | STOPS),
    OP(ALL,           "all",           MATCH, MATCHES, MATCHES, NONE,  BOOL,    INVARIANT, MATCH_ZERO | STOPS),
    OP(COUNT_ZERO,    "count_zero",    MATCH, MATCHES, MATCHES, TOTAL, COUNT,   INVARIANT, MATCH_ZERO),
    OP(COUNT_NONZERO, "count_nonzero", MATCH, MATCHES, MATCHES, TOTAL, COUNT,   INVARIANT, MATCH_NONZERO),
    OP(COUNT_MATCH,   "count_match",   MATCH, MATCHES, MATCHES, TOTAL, COUNT,   INVARIANT, ONE_SCALE),
    OP(FIRST_MATCH,   "first_match",   MATCH, MATCHES, MATCHES, TOTAL, ELEMENT, LINEAR,    SEARCH),
    OP(LAST_MATCH,    "last_match",    MATCH, MATCHES, MATCHES, TOTAL, ELEMENT, LINEAR,    SEARCH | DESCENDING),

    OP(ARGMIN,     "argmin",     VALUE, EXTREME, EXTREME, TOTAL, ELEMENT, LINEAR, ARG),
    OP(ARGMAX,     "argmax",     VALUE, EXTREME, EXTREME, TOTAL, ELEMENT, LINEAR, ARG | DESCENDING),
    OP(ARGMIN_ABS, "argmin_abs", ABS,   EXTREME, EXTREME, TOTAL, ELEMENT, LINEAR, ARG),
    OP(ARGMAX_ABS, "argmax_abs", ABS,   EXTREME, EXTREME, TOTAL, ELEMENT, LINEAR, ARG | DESCENDING),

    OP(DOT,               "dot",               PRODUCT,          SUM_REAL, SUM_INT, TOTAL,   TOTAL, QUADRATIC, 0),
    OP(MANHATTAN,         "manhattan",         DISTANCE,         SUM_REAL, SUM_INT, TOTAL,   TOTAL, LINEAR,    ONE_SCALE),
    OP(EUCLIDEAN,         "euclidean",         SQUARED_DISTANCE, SUM_REAL, SUM_INT, ROOT,    REAL,  LINEAR,    ONE_SCALE),
    OP(COSINE_SIMILARITY, "cosine_similarity", COSINE,           SUMS,     SUMS,    COSINE,  REAL,  INVARIANT, REFUSES_INIT),
    OP(COSINE_DISTANCE,   "cosine_distance",   COSINE,           SUMS,     SUMS,    COSINE_DISTANCE, REAL, INVARIANT, REFUSES_INIT),
    OP(JACCARD,           "jaccard",           JACCARD,          SUMS,     SUMS,    JACCARD, REAL,  INVARIANT, ONE_SCALE | REFUSES_INIT),
    OP(HAMMING,           "hamming",           DIFFERS,          MATCHES,  MATCHES, MEAN,    REAL,  INVARIANT, ONE_SCALE | REFUSES_INIT),
    OP(ALL_CLOSE,         "all_close",         DIFFERS,          MATCHES,  MATCHES, NONE,    BOOL,  INVARIANT, ONE_SCALE | STOPS),
};
/* clang-format on */

const struct operation *nadir_impl_operation(enum nadir_op op) {
    const bool known = op >= NADIR_SUM && (size_t)op < sizeof operations / sizeof *operations;
    return known ? &operations[op] : NULL;
}

const char *nadir_op_name(enum nadir_op op) {
    const struct operation *operation = nadir_impl_operation(op);
    return operation ? operation->name : NULL;
}

enum nadir_type nadir_impl_result_type(enum result_kind kind, enum map map,
                                       const struct nadir_reduction *request) {
    const enum nadir_type type = request->x.type;
    const bool binary = map_is_binary(map);
    if (kind == RESULT_COUNT || kind == RESULT_BOOL)
        return kind == RESULT_COUNT ? NADIR_I64 : NADIR_BOOL;
    if (type_is_float(type))
        return type;
    if (request->x.quantisation.scale != 0 || request->x_channels.scales ||
        (binary && (request->y.quantisation.scale != 0 || request->y_channels.scales)))
        return NADIR_F32;
    if (kind == RESULT_REAL)
        return NADIR_F64;
    const bool absolute = map == MAP_ABS || map == MAP_DISTANCE;
    if (kind == RESULT_ELEMENT) /* each unsigned type follows its signed one */
        return type + (absolute && type_is_signed(type));
    const bool is_signed =
        type_is_signed(type) || type == NADIR_BOOL || (binary && type_is_signed(request->y.type));
    return !absolute && is_signed ? NADIR_I64 : NADIR_U64;
}
