/* The CPU's kernels for the wide cases, compiled once for each instruction set. The order of float
 * arithmetic is written out, so the compiler's choice of vectors cannot change a result. */
#include "cpu_kernels.h"
#include "cpu_vectors.h"

/* Packed elements, and what to make of each. */
struct terms {
    int type, map;
    struct inputs in;
    bool y_is_fixed;
    double centre; /* what MAP_SQUARED_DISTANCE measures from, in place of y */
};

INLINE struct terms skip_terms(struct terms terms, int count) {
    terms.in.x += (ptrdiff_t)count * type_bytes(terms.type);
    if (terms.map == MAP_PRODUCT)
        terms.in.y += (ptrdiff_t)count * type_bytes(terms.type);
    return terms;
}

INLINE struct terms skip_rows(struct terms terms, const struct axis *rows, int64_t count) {
    terms.in = step_inputs(terms.in, rows, count);
    return terms;
}

/* Hardware stops prefetching at the end of each page. This asks for what follows these bytes. */
INLINE void prefetch_ahead(const char *from, int bytes) {
    /* Zen 5 (AVX-512) gains from asking this early, where Zen 3 (AVX2) loses a tenth. */
    enum { AHEAD_BYTES = VECTOR_BYTES == CACHE_LINE ? 3072 : 768 };
#pragma GCC unroll 8
    for (int at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch(from + at + AHEAD_BYTES);
}

/* This speeds up long sums on Zen 5, with AVX-512, and slowed them on Zen 3, with AVX2. A variance
 * measures its distances in a second pass, which finds all in the cache. */
INLINE void prefetch_for_sum(struct terms terms) {
    if (VECTOR_BYTES < CACHE_LINE || terms.map == MAP_SQUARED_DISTANCE)
        return;
    prefetch_ahead(terms.in.x, 1);
    if (terms.map == MAP_PRODUCT)
        prefetch_ahead(terms.in.y, 1);
}

INLINE uint64_t bits_at(int type, const char *from, int i) {
    return load_bits(type_bytes(type), from + (ptrdiff_t)i * type_bytes(type));
}

#define REAL float
#define REAL_BITS uint32_t
#define NAMED(name) name##_f32
#include "cpu_floats_tmpl.h"

#define REAL double
#define REAL_BITS uint64_t
#define NAMED(name) name##_f64
#include "cpu_floats_tmpl.h"

INLINE uint64_t integer_term(struct terms terms, int i) {
    const uint64_t x = integer_value(terms.type, bits_at(terms.type, terms.in.x, i));
    if (terms.map != MAP_PRODUCT)
        return x;
    return x * integer_value(terms.type, bits_at(terms.type, terms.in.y, terms.y_is_fixed ? 0 : i));
}

INLINE int16_t byte_at(int type, const char *from, int i) {
    return (int16_t)integer_value(type, (uint8_t)from[i]);
}

INLINE uint64_t integer_sum_along(struct terms terms, int count) {
    if (type_bytes(terms.type) == 1) { /* a step of products fits 32 bits */
        int32_t sum = 0;
        for (int i = 0; i < count; i++)
            sum += byte_at(terms.type, terms.in.x, i) *
                   (terms.map == MAP_PRODUCT ? byte_at(terms.type, terms.in.y, i) : 1);
        return (uint64_t)(int64_t)sum;
    }
    uint64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += integer_term(terms, i);
    return sum;
}

INLINE struct state ranked_element(const struct plan *plan, int type, uint64_t bits,
                                   int64_t index) {
    const bool integer = !type_is_float(type);
    return ranked(plan, MAP_VALUE, integer, widen(plan->operand, type, integer, bits), index);
}

/* Defines least_RANK_BITS, the position of the first lowest rank, and least_across_RANK_BITS. */
#define DEFINE_RANKING(BITS, rank_of)                                                           \
    INLINE int least_##BITS(const struct plan *plan, int type, const char *from, int count) {   \
        const uint##BITS##_t *x = (const uint##BITS##_t *)from;                                 \
        const bool descending = plan->descending;                                               \
        const bool zeros_tie = plan->indexed;                                                   \
        uint##BITS##_t lowest = UINT##BITS##_MAX;                                               \
        for (int i = 0; i < count; i++) {                                                       \
            const uint##BITS##_t rank = rank_of(type, x[i], descending, zeros_tie);             \
            lowest = rank < lowest ? rank : lowest;                                             \
        }                                                                                       \
        int at = 0;                                                                             \
        while (rank_of(type, x[at], descending, zeros_tie) != lowest)                           \
            at++;                                                                               \
        return at;                                                                              \
    }                                                                                           \
    INLINE void least_across_##BITS(const struct plan *plan, struct terms terms,                \
                                    const struct axis *rows, const struct patch *patch,         \
                                    char *totals) {                                             \
        const bool descending = plan->descending;                                               \
        const bool zeros_tie = plan->indexed;                                                   \
        const int width = patch->width;                                                         \
        uint##BITS##_t lowest[MAX_WIDTH];                                                       \
        uint##BITS##_t found[MAX_WIDTH];                                                        \
        memset(lowest, 0xff, width * sizeof *lowest);                                           \
        memset(found, 0, width * sizeof *found);                                                \
        for (int row = 0; row < patch->count; row++) {                                          \
            const uint##BITS##_t *x = (const uint##BITS##_t *)skip_rows(terms, rows, row).in.x; \
            for (int j = 0; j < width; j++) {                                                   \
                const uint##BITS##_t rank = rank_of(terms.type, x[j], descending, zeros_tie);   \
                const uint##BITS##_t better = 0 - (uint##BITS##_t)(rank < lowest[j]);           \
                found[j] ^= (found[j] ^ (uint##BITS##_t)row) & better;                          \
                lowest[j] ^= (lowest[j] ^ rank) & better;                                       \
            }                                                                                   \
        }                                                                                       \
        for (int j = 0; j < width; j++) {                                                       \
            const char *row = skip_rows(terms, rows, (int64_t)found[j]).in.x;                   \
            set_total(LEAST, totals, j,                                                         \
                      ranked_element(plan, terms.type, bits_at(terms.type, row, j),             \
                                     patch->first + (int64_t)found[j]));                        \
        }                                                                                       \
    }
#define WIDE_RANK(type, bits, ...) ((void)(type), f64_rank(as_f64(bits), __VA_ARGS__))
DEFINE_RANKING(32, narrow_rank)
DEFINE_RANKING(64, WIDE_RANK)

INLINE struct state least_along(const struct plan *plan, struct terms terms, int64_t first,
                                int count) {
    const int type = terms.type;
    const char *x = terms.in.x;
    struct state best = identity(LEAST);
    int searched = count - count % (type == NADIR_F32 ? SEARCH_RUN_f32 : SEARCH_RUN_f64);
    int at = type == NADIR_I32 || !searched ? -1
             : type == NADIR_F32 ? find_least_f32((const float *)x, searched, plan->descending)
                                 : find_least_f64((const double *)x, searched, plan->descending);
    /* Ranks settle what comparing floats cannot: NaN, and the sign of a zero. */
    if (at < 0 || (!plan->indexed && float_value(type, bits_at(type, x, at)) == 0))
        searched = 0;
    else
        best = ranked_element(plan, type, bits_at(type, x, at), first + at);
    if (searched == count)
        return best;
    const char *rest = skip_terms(terms, searched).in.x;
    at = searched + (type == NADIR_F64 ? least_64(plan, type, rest, count - searched)
                                       : least_32(plan, type, rest, count - searched));
    return merge(plan, LEAST, best, ranked_element(plan, type, bits_at(type, x, at), first + at));
}

INLINE struct state moments_along(struct terms terms, int count) {
    terms.centre = sum_along_f64(terms, count) / count;
    terms.map = MAP_SQUARED_DISTANCE;
    return real_state(count, terms.centre, sum_along_f64(terms, count), 0);
}

INLINE void moments_across(struct terms terms, const struct axis *rows, int count, int width,
                           char *totals) {
    double means[MAX_WIDTH];
    double squares[MAX_WIDTH];
    sum_across_f64(terms, rows, count, width, means);
    for (int j = 0; j < width; j++) {
        means[j] /= count;
        squares[j] = 0;
    }
    for (int row = 0; row < count; row++)
        for (int j = 0; j < width; j++) {
            const double gap = term_f64(skip_rows(terms, rows, row), j) - means[j];
            squares[j] += gap * gap;
        }
    for (int j = 0; j < width; j++)
        set_total(MOMENTS, totals, j, real_state(count, means[j], squares[j], 0));
}

INLINE void sum_short_rows(struct terms start, int combiner, const struct axis *kept, int count,
                           int width, char *totals) {
    for (int j = 0; j < width; j++) {
        const struct terms terms = skip_rows(start, kept, j);
        prefetch_ahead(terms.in.x, 1);
        set_total(combiner, totals, j,
                  combiner == SUM_F32 ? f32_state(sum_of_few_f32(terms, count))
                                      : real_state(sum_of_few_f64(terms, count), 0, 0, 0));
    }
}

INLINE void along(int type, int map, int combiner, const struct task *task,
                  const struct patch *patch, char *totals) {
    const struct terms start = {type, map, step_inputs(patch->in, task->axes, patch->first), 0, 0};
    const struct axis kept = *first_kept_axis(task);
    const int count = patch->count;
    const int width = patch->width;
    if (is_float_sum(combiner) && type_bytes(type) >= 4 && count > 2 && count <= LEAF_ROW) {
        /* A constant count takes every branch out of the loop. */
        if (count == 4)
            sum_short_rows(start, combiner, &kept, 4, width, totals);
        else if (count == 8)
            sum_short_rows(start, combiner, &kept, 8, width, totals);
        else if (count == 16)
            sum_short_rows(start, combiner, &kept, 16, width, totals);
        else
            sum_short_rows(start, combiner, &kept, count, width, totals);
        return;
    }
    for (int j = 0; j < width; j++) {
        const struct terms terms = skip_rows(start, &kept, j);
        const struct state total =
            combiner == SUM_F32   ? f32_state(sum_along_f32(terms, count))
            : combiner == SUM_F64 ? real_state(sum_along_f64(terms, count), 0, 0, 0)
            : combiner == SUM_U64 ? state_of(integer_sum_along(terms, count), 0, 0, 0)
            : combiner == LEAST   ? least_along(&task->plan, terms, patch->first, count)
                                  : moments_along(terms, count);
        set_total(combiner, totals, j, total);
    }
}

INLINE void sums_across(struct terms terms, int combiner, const struct axis *rows, int count,
                        int width, void *restrict totals) {
    if (combiner == SUM_F32) {
        sum_across_f32(terms, rows, count, width, totals);
    } else if (combiner == SUM_F64) {
        sum_across_f64(terms, rows, count, width, totals);
    } else {
        uint64_t *sums = memset(totals, 0, width * sizeof *sums);
        for (int row = 0; row < count; row++)
            for (int j = 0; j < width; j++)
                sums[j] += integer_term(skip_rows(terms, rows, row), j);
    }
}

INLINE void across(int type, int map, int combiner, const struct task *task,
                   const struct patch *patch, char *totals) {
    const struct axis rows = task->axes[0];
    struct terms terms = {type, map, step_inputs(patch->in, &rows, patch->first), false, 0};
    if (combiner == LEAST && type == NADIR_F64) {
        least_across_64(&task->plan, terms, &rows, patch, totals);
    } else if (combiner == LEAST) {
        least_across_32(&task->plan, terms, &rows, patch, totals);
    } else if (combiner == MOMENTS) {
        moments_across(terms, &rows, patch->count, patch->width, totals);
    } else if (map == MAP_PRODUCT && first_kept_axis(task)->stride[IN_Y] == 0) {
        terms.y_is_fixed = true;
        sums_across(terms, combiner, &rows, patch->count, patch->width, totals);
    } else {
        sums_across(terms, combiner, &rows, patch->count, patch->width, totals);
    }
}

#define DEFINE_KERNEL(direction, type, map, combiner)                                              \
    static void direction##_##type##_##map##_##combiner(const struct task *task,                   \
                                                        const struct patch *patch, char *totals) { \
        direction(NADIR_##type, map, combiner, task, patch, totals);                               \
    }
#define DEFINE_KERNELS(...) DEFINE_KERNEL(along, __VA_ARGS__) DEFINE_KERNEL(across, __VA_ARGS__)
EACH_WIDE_CASE(DEFINE_KERNELS)

#ifndef WIDE_TABLE
#define WIDE_TABLE nadir_impl_wide_baseline
#endif
#define LIST_KERNELS(type, map, combiner) \
    {along_##type##_##map##_##combiner, across_##type##_##map##_##combiner},
wide_table WIDE_TABLE = {EACH_WIDE_CASE(LIST_KERNELS)};
