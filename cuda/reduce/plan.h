/* A checked reduction, in the form that both back ends run. In the common subset of C and C++.
 *
 * Functions that take a combiner, map or type apart from the plan are always inlined, so a caller
 * that passes a constant gets code for that case alone. */
#ifndef NADIR_REDUCE_PLAN_H
#define NADIR_REDUCE_PLAN_H

#include "../nadir_reduce.h"

#ifdef __CUDACC__
#define INLINE static __device__ __forceinline__
#define OUTLINED static __device__ __noinline__
#define CONSTANT_FN static __host__ __device__ constexpr
#define ROLLED _Pragma("unroll 1")
#else
#define INLINE static inline __attribute__((always_inline, unused))
#define OUTLINED static __attribute__((noinline, unused))
#define CONSTANT_FN INLINE
#define ROLLED
#endif

/* The float summation tree, which fixes every bit of a sum. The terms are cut into leaves of LEAF,
 * and a leaf into rows of LEAF_ROW. Its rows are added in neighbouring pairs, level by level, and
 * the last row is halved: term i takes term i + 16, then i + 8, and so on. The leaves' totals are
 * then added in pairs as the rows were. A missing term is 0, and no multiply is fused.
 *
 * So a CPU reads memory in order with vectors of any width, a warp loads whole cache lines, and
 * threads and blocks can divide the leaves at any power of two. */
enum { LEAF = 1024, LEAF_ROW = 32 };

/* What the words of a state hold. */
#define EACH_COMBINER(X)                                                  \
    X(SUM_F32)      /* a float */                                         \
    X(SUM_F64)      /* a double */                                        \
    X(SUM_U64)      /* an integer, modulo 2^64 */                         \
    X(SUM_EXACT)    /* 192 bits of two's complement, low word first */    \
    X(SUMS)         /* three doubles */                                   \
    X(PRODUCT_REAL) /* a double */                                        \
    X(PRODUCT_INT)  /* magnitude modulo 2^64, whether it is more, sign */ \
    X(LEAST)        /* rank, index, value */                              \
    X(SPAN_REAL)    /* minimum, maximum, sum, count */                    \
    X(SPAN_INT)     /* ranks of the minimum and maximum, 128-bit sum */   \
    X(MOMENTS)      /* count, mean, sum of squared deviations */          \
    X(LOG_SUM)      /* maximum m, sum of exp(x - m) */                    \
    X(POWER_SUM)    /* maximum m, sum of (x / m)^p */

#define LIST_COMBINER(name) name,
enum combiner { EACH_COMBINER(LIST_COMBINER) COMBINER_COUNT };

enum map {
    MAP_VALUE,
    MAP_ABS,
    MAP_SQUARE,
    MAP_ENTROPY,
    MAP_SQUARE_ENTROPY,
    MAP_LOG_ENERGY,
    MAP_MATCH,
    MAP_LAST_MATCH,
    MAP_PRODUCT, /* from here on, of two inputs */
    MAP_DISTANCE,
    MAP_SQUARED_DISTANCE,
    MAP_DIFFERS,
    MAP_COSINE,
    MAP_JACCARD,
};

enum finish {
    FINISH_TOTAL,
    FINISH_MEAN,
    FINISH_ROOT,
    FINISH_ANY,
    FINISH_NONE,
    FINISH_COSINE,
    FINISH_COSINE_DISTANCE,
    FINISH_JACCARD,
};

/* The cases that have wide-load kernels on both back ends. The rest share one converting kernel for
 * each combiner. */
#define EACH_WIDE_FLOAT_SUM(X)   \
    X(F32, MAP_VALUE, SUM_F32)   \
    X(F32, MAP_PRODUCT, SUM_F32) \
    X(F32, MAP_SQUARE, SUM_F32)  \
    X(F32, MAP_VALUE, SUM_F64)   \
    X(F32, MAP_SQUARE, SUM_F64)  \
    X(F64, MAP_VALUE, SUM_F64)   \
    X(F64, MAP_PRODUCT, SUM_F64) \
    X(F64, MAP_SQUARE, SUM_F64)  \
    X(F16, MAP_VALUE, SUM_F32)   \
    X(F16, MAP_PRODUCT, SUM_F32) \
    X(BF16, MAP_VALUE, SUM_F32)  \
    X(BF16, MAP_PRODUCT, SUM_F32)
#define EACH_WIDE_CASE(X)       \
    EACH_WIDE_FLOAT_SUM(X)      \
    X(F32, MAP_VALUE, LEAST)    \
    X(F32, MAP_VALUE, MOMENTS)  \
    X(F64, MAP_VALUE, LEAST)    \
    X(F64, MAP_VALUE, MOMENTS)  \
    X(I8, MAP_VALUE, SUM_U64)   \
    X(I8, MAP_PRODUCT, SUM_U64) \
    X(U8, MAP_VALUE, SUM_U64)   \
    X(U8, MAP_PRODUCT, SUM_U64) \
    X(I32, MAP_VALUE, SUM_U64)  \
    X(I32, MAP_VALUE, LEAST)    \
    X(I64, MAP_VALUE, SUM_U64)

/* Kernels are numbered by combiner, and then by wide case. */
#define LIST_WIDE_CASE(type, map, combiner) WIDE_##type##_##map##_##combiner,
enum { BEFORE_WIDE_CASES = COMBINER_COUNT - 1, EACH_WIDE_CASE(LIST_WIDE_CASE) KERNEL_COUNT };

struct state {
    uint64_t word[4];
};

/* A minimum is never wanted together with an index, so they share a slot. */
enum operand { IN_X, IN_Y, OUT_VALUE, OUT_INDEX, OUT_MIN = OUT_INDEX, OUT_MAX, OPERAND_COUNT };

struct operand_format {
    char *data;
    double factor; /* applied after an input's zero point, and before an output's */
    int16_t zero_point;
    uint8_t type;
    bool scaled; /* whether factor and zero point apply */
};

struct axis {
    int64_t extent;
    int64_t stride[OPERAND_COUNT]; /* in bytes */
};

/* Its axes are the reduced ones and then the kept ones, each innermost first, and at least one of
 * each. Where the reduced axis is cut into pieces, the first kept axis counts them. */
struct plan {
    uint8_t combiner, map, finish, rounding;
    uint8_t reduced_rank, rank;
    bool integer;      /* elements are taken as 64-bit integers, not as doubles */
    bool is_signed;    /* those integers are */
    bool signed_total; /* and so is what they map to */
    bool descending;   /* LEAST ranks the greatest first */
    bool indexed;      /* so -0 and +0 tie */
    bool match_abs, match_outside;
    bool skip_nan, saturate, has_init;
    bool bare_sum;   /* the total of a float sum is the result, type and all */
    int64_t count;   /* elements along the reduced axes */
    int64_t outputs; /* results */
    int64_t group_size;
    const int64_t *offsets;
    struct operand_format operand[OPERAND_COUNT];
    uint64_t match_low, match_high; /* inclusive: doubles, or the ranks of integers */
    uint64_t tolerance;             /* a double or an integer */
    double parameter;               /* p or ddof */
    struct state init;
};

enum { MAX_AXES = NADIR_MAX_RANK + 2 };

struct task {
    struct plan plan;
    struct axis axes[MAX_AXES];
    unsigned kernel;
    bool across; /* neighbours in memory belong to different results, as in a column sum */
    int64_t lowest[OPERAND_COUNT], highest[OPERAND_COUNT]; /* offsets of the bytes touched */
};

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

CONSTANT_FN bool is_float_sum(int combiner) { return combiner == SUM_F32 || combiner == SUM_F64; }

CONSTANT_FN int64_t divide_up(int64_t a, int64_t b) { return a / b + (a % b != 0); }

CONSTANT_FN int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

CONSTANT_FN int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

/* Divides `*position` by `extent` and gives the remainder; 32 bits are several times faster. */
INLINE int64_t take_digit(int64_t *position, int64_t extent) {
    const int64_t whole = *position;
    *position = (whole | extent) >> 32 ? whole / extent : (uint32_t)whole / (uint32_t)extent;
    return whole - *position * extent;
}

/* Where one result's elements start, how many they are, and where it goes. */
struct place {
    int64_t offset[OPERAND_COUNT];
    int64_t count;
};

INLINE struct place locate_output(const struct plan *plan, const struct axis *axes,
                                  int64_t output) {
    struct place place = {{0}, plan->count};
    int64_t piece = 0;
    ROLLED
    for (int axis = plan->reduced_rank; axis < plan->rank; axis++) {
        const int64_t at = axis + 1 < plan->rank ? take_digit(&output, axes[axis].extent) : output;
        piece = axis == plan->reduced_rank ? at : piece;
        for (int operand = 0; operand < OPERAND_COUNT; operand++)
            place.offset[operand] += at * axes[axis].stride[operand];
    }
    int64_t first = 0;
    if (plan->offsets) { /* clamped, because the host cannot check offsets that are on a GPU */
        first = larger(0, smaller(plan->offsets[piece], plan->count));
        place.count = larger(first, smaller(plan->offsets[piece + 1], plan->count)) - first;
    } else if (plan->group_size) {
        first = piece * plan->group_size;
        place.count = smaller(plan->group_size, plan->count - first);
    }
    place.offset[IN_X] += first * axes[0].stride[IN_X];
    place.offset[IN_Y] += first * axes[0].stride[IN_Y];
    return place;
}

struct inputs {
    const char *x, *y;
};

INLINE struct inputs step_inputs(struct inputs in, const struct axis *axis, int64_t steps) {
    in.x += steps * axis->stride[IN_X];
    in.y += steps * axis->stride[IN_Y];
    return in;
}

INLINE struct inputs inputs_at(const struct plan *plan, const struct place *place) {
    const struct inputs in = {plan->operand[IN_X].data + place->offset[IN_X],
                              plan->operand[IN_Y].data + place->offset[IN_Y]};
    return in;
}

INLINE struct inputs locate_element(const struct plan *plan, const struct axis *axes,
                                    struct inputs in, int64_t index) {
    const int last = plan->reduced_rank - 1;
    ROLLED
    for (int axis = 0; axis < last; axis++)
        in = step_inputs(in, &axes[axis], take_digit(&index, axes[axis].extent));
    return step_inputs(in, &axes[last], index);
}

#endif
