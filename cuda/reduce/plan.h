/* A checked reduction, in the form that both back ends run. In the common subset of C and C++.
 *
 * Functions that take a combiner, map or type apart from the plan are always inlined, so a caller
 * that passes a constant gets code for that case alone. */
#ifndef NADIR_REDUCE_PLAN_H
#define NADIR_REDUCE_PLAN_H

#include "../nadir_reduce.h"
#include "scaled.h"

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                                    \
    do {                                             \
        const enum nadir_status try_status = (call); \
        if (try_status != NADIR_OK)                  \
            return try_status;                       \
    } while (0)

/* The float summation tree, which fixes every bit of a sum. The terms are cut into leaves of LEAF,
 * and a leaf into rows of LEAF_ROW. Its rows are added in neighbouring pairs, level by level, and
 * the last row is halved: term i takes term i + 16, then i + 8, and so on. The leaves' totals are
 * then added in pairs as the rows were. A missing term is 0, and no multiply is fused.
 *
 * So a CPU reads memory in order with vectors of any width, a warp loads whole cache lines, and
 * threads and blocks can divide the leaves at any power of two. */
enum { LEAF = 1024, LEAF_ROW = 32 };

/* Each with its number of words, and what they hold. A scaled number takes two. */
#define EACH_COMBINER(X)                                                                    \
    X(SUM_INT, 3)   /* 192 bits of two's complement, low word first */                      \
    X(SUM_REAL, 3)  /* a scaled sum, and how many NaNs were skipped */                      \
    X(SUM_F32, 3)   /* the same, rounded to a float's 24 bits at each step of the tree */   \
    X(SUMS, 6)      /* three scaled sums */                                                 \
    X(PRODUCT, 3)   /* a scaled product, and the integers' product modulo 2^64 */           \
    X(EXTREME, 2)   /* an element and its index, which is NO_INDEX if there is none */      \
    X(MATCHES, 2)   /* a count or a match_mark, and how many NaNs were skipped */           \
    X(SPAN_INT, 5)  /* as SUM_INT, then the least and the greatest element */               \
    X(SPAN_REAL, 5) /* as SUM_REAL, then the same two */                                    \
    X(MOMENTS, 6)   /* count, origin, scaled mean less origin, scaled squared deviations */ \
    X(LOG_SUM, 2)   /* the maximum m, and 1 less than the sum of exp(x - m), or of |x / m|^p */

#define LIST_COMBINER(name, words) name,
enum combiner { EACH_COMBINER(LIST_COMBINER) };

enum { STATE_WORDS = 6 };

/* What is known of some of a result's elements. */
struct state {
    uint64_t word[STATE_WORDS];
};

/* Where things are in a state. */
enum { SKIPPED_WORD = 2, LEAST_WORD = 3, GREATEST_WORD = 4, WRAPPED_WORD = 2 };
enum { COUNT_WORD, ORIGIN_WORD, OFFSET_WORD, DEVIATIONS_WORD = OFFSET_WORD + 2 };

#define NO_INDEX UINT64_MAX

enum map {
    MAP_VALUE,
    MAP_ABS,
    MAP_SQUARE,
    MAP_ENTROPY,
    MAP_SQUARE_ENTROPY,
    MAP_LOG_ENERGY,
    MAP_MATCH,
    MAP_PRODUCT, /* from here on, of two inputs */
    MAP_DISTANCE,
    MAP_SQUARED_DISTANCE,
    MAP_DIFFERS,
    MAP_COSINE,  /* xy, xx and yy */
    MAP_JACCARD, /* the distance, the greater and the lesser */
};

enum finish {
    FINISH_TOTAL,
    FINISH_MEAN,
    FINISH_ROOT,
    FINISH_LOG_ENERGY, /* of a product */
    FINISH_ANY,
    FINISH_NONE,
    FINISH_COSINE,
    FINISH_COSINE_DISTANCE,
    FINISH_JACCARD,
};

/* Whatever moves along the axes. No operation has two of the outputs that share a place. */
enum operand {
    IN_X,
    IN_Y,
    X_CHANNEL,
    Y_CHANNEL,
    OUT_VALUE,
    OUT_INDEX,
    OUT_MIN = OUT_INDEX,
    OUT_MEAN = OUT_INDEX,
    OUT_MAX,
    OPERAND_COUNT,
};

enum { INPUT_OPERANDS = OUT_VALUE, OUTPUT_COUNT = OPERAND_COUNT - OUT_VALUE };

struct input {
    const char *data;
    const float *scales;        /* for each channel, or NULL */
    const int32_t *zero_points; /* likewise */
    double scale;               /* 1 for a plain number */
    int16_t zero_point;
    uint8_t type;
};

struct output {
    char *data;           /* NULL: not wanted */
    struct scaled factor; /* the inputs' scales, over the output's if that quotient is exact */
    double divisor;       /* the output's scale if it is not, and otherwise 0 */
    int16_t zero_point;
    uint8_t type;
    uint8_t channel_factors; /* how many inputs' scales for the channel also multiply it */
    bool whole;              /* a plain integer */
    bool rescaled;           /* by any of these */
};

struct axis {
    int64_t extent;
    int64_t stride[OPERAND_COUNT]; /* in bytes, or in channels */
};

enum init_kind { NO_INIT, WHOLE_INIT, REAL_INIT };

/* Its axes are the reduced ones and then the kept ones, each innermost first, and at least one of
 * each. */
struct plan {
    uint8_t combiner, map, finish, rounding, init_kind;
    uint8_t reduced_rank, rank;
    uint8_t segment_axis; /* the kept axis that counts segments, or 0 */
    bool integer;         /* the elements are whole: stored integers less their zero point */
    bool dequantises;     /* the elements are stored integers with their scales applied */
    bool is_signed;       /* whole elements are */
    bool signed_total;    /* and so is what they map to */
    bool single;          /* float32 is precise enough for the terms and their sums */
    bool narrow_result;   /* no output holds more than a float32 does */
    bool descending;      /* the greatest element is wanted, or the last match */
    bool indexed;
    bool stops;      /* the first match decides the result */
    bool floor_zero; /* no elements give 0 */
    bool wraps;      /* an integer result is wanted only modulo its type */
    bool skip_nan;
    bool match_abs, match_outside;
    int64_t count;   /* elements along the reduced axes */
    int64_t outputs; /* results */
    const int64_t *offsets;
    const struct axis *far_axes; /* on a GPU: all the axes, if there are more than NEAR_AXES */
    struct input in[2];
    struct output out[OUTPUT_COUNT];
    int64_t origin[OPERAND_COUNT]; /* the offsets at which every axis is at 0 */

    /* Inclusive. For whole elements they are integers as stored; otherwise, doubles. */
    uint64_t match_low, match_high;
    float match_low_f32, match_high_f32; /* rounded inward */
    uint64_t tolerance;                  /* an integer or a double, likewise */
    double parameter;                    /* p or ddof */
    uint64_t
        whole_init; /* for an extreme of integers with a real init, the output's bits of that */
    struct scaled real_init; /* in the units of the total */
    struct scaled unit;      /* the scale that a product's elements leave out */
};

/* A kernel's arguments hold only NEAR_AXES, as small ones launch faster. */
enum { MAX_AXES = NADIR_MAX_RANK + 2, NEAR_AXES = 4 };

/* The addresses of the bytes that an array spans. It is empty if `end` is not above `first`. */
struct bounds {
    uintptr_t first, end;
};

/* The operands, with scales in the channels' places, and then the other arrays. */
enum { X_ZERO_POINTS = OPERAND_COUNT, Y_ZERO_POINTS, OFFSETS, ARRAY_COUNT };

struct task {
    struct plan plan;
    struct axis axes[MAX_AXES];
    bool across;   /* neighbours in memory belong to different results, as in a column sum */
    bool overlaps; /* an output does: refused, unless an array is not even all in reach */
    struct bounds bounds[ARRAY_COUNT];
    void *stream;
};

CONSTANT_FN int state_words(int combiner) {
#define COUNT_WORDS(name, words) combiner == (name) ? (words):
    return EACH_COMBINER(COUNT_WORDS) 0;
}

CONSTANT_FN int type_bytes(int type) {
    return type <= NADIR_U8                                               ? 1
           : type <= NADIR_U16 || type == NADIR_F16 || type == NADIR_BF16 ? 2
           : type <= NADIR_U32 || type == NADIR_F32                       ? 4
                                                                          : 8;
}

CONSTANT_FN bool type_is_float(int type) { return type >= NADIR_F16; }

CONSTANT_FN bool type_is_signed(int type) {
    return type == NADIR_I8 || type == NADIR_I16 || type == NADIR_I32 || type == NADIR_I64;
}

CONSTANT_FN bool map_is_binary(int map) { return map >= MAP_PRODUCT; }

CONSTANT_FN bool map_takes_log(int map) { return map >= MAP_ENTROPY && map <= MAP_LOG_ENERGY; }

/* Whether terms can underflow although the elements have not. */
CONSTANT_FN bool map_multiplies(int map) {
    return map == MAP_SQUARE || map == MAP_PRODUCT || map == MAP_SQUARED_DISTANCE ||
           map == MAP_COSINE || map == MAP_ENTROPY || map == MAP_SQUARE_ENTROPY;
}

INLINE const struct output *output_of(const struct plan *plan, int operand) {
    return &plan->out[operand - OUT_VALUE];
}

INLINE struct axis axis_at(const struct plan *plan, const struct axis *axes, int number) {
#ifdef __CUDACC__
    if (number >= NEAR_AXES)
        return plan->far_axes[number];
#endif
    (void)plan;
    return axes[number];
}

/* Whether rows of columns follow one another, so that several can be taken as one. */
INLINE bool rows_abut(const struct plan *plan, const struct axis *axes) {
    const struct axis *columns = axes + plan->reduced_rank;
    for (int operand = 0; operand < INPUT_OPERANDS; operand++)
        if (axes->stride[operand] != columns->extent * columns->stride[operand])
            return false;
    return plan->reduced_rank == 1;
}

/* A GPU has no such instruction. Its library routine is a call, around which registers spill. */
INLINE int64_t long_quotient(int64_t whole, int64_t divisor) {
#ifdef __CUDACC__
    int64_t quotient = 0;
    LANES_ROLLED
    for (int bit = __clzll(divisor) - __clzll(whole); bit >= 0; bit--) {
        const bool fits = whole >= divisor << bit;
        whole -= fits ? divisor << bit : 0;
        quotient = 2 * quotient + fits;
    }
    return quotient;
#else
    return whole / divisor;
#endif
}

/* Divides `*position` by `extent` and gives the remainder; 32 bits are several times faster. */
INLINE int64_t take_digit(int64_t *position, int64_t extent) {
    const int64_t whole = *position;
    *position =
        (whole | extent) >> 32 ? long_quotient(whole, extent) : (uint32_t)whole / (uint32_t)extent;
    return whole - *position * extent;
}

/* Where one result's elements start, how many they are, and where it goes. */
struct place {
    int64_t offset[OPERAND_COUNT];
    int64_t count;
};

INLINE void move_place(struct place *place, const struct axis *axis, int64_t steps) {
    LANES_UNROLL
    for (int operand = 0; operand < OPERAND_COUNT; operand++)
        place->offset[operand] += steps * axis->stride[operand];
}

/* Results are numbered with the first kept axis fastest. */
INLINE struct place locate_output(const struct plan *plan, const struct axis *axes,
                                  int64_t output) {
    struct place place;
    LANES_UNROLL
    for (int operand = 0; operand < OPERAND_COUNT; operand++)
        place.offset[operand] = plan->origin[operand];
    place.count = plan->count;
    int64_t segment = 0;
    LANES_ROLLED
    for (int number = plan->reduced_rank; number < plan->rank; number++) {
        const struct axis axis = axis_at(plan, axes, number);
        const int64_t at = number + 1 < plan->rank ? take_digit(&output, axis.extent) : output;
        segment = number == plan->segment_axis ? at : segment;
        move_place(&place, &axis, at);
    }
    if (plan->offsets) {
        move_place(&place, axes, plan->offsets[segment]);
        place.count = plan->offsets[segment + 1] - plan->offsets[segment];
    }
    return place;
}

/* The place of a result's element. */
INLINE struct place locate_element(const struct plan *plan, const struct axis *axes,
                                   struct place place, int64_t index) {
    LANES_ROLLED
    for (int number = 0; number < plan->reduced_rank; number++) {
        const struct axis axis = axis_at(plan, axes, number);
        move_place(&place, &axis,
                   number + 1 < plan->reduced_rank ? take_digit(&index, axis.extent) : index);
    }
    return place;
}

#endif
