/* The CPU's vector loops. A block of elements, small enough for the L1 cache, is loaded (by type),
 * mapped (by operation) and folded (by combiner), so the kernels add up in number and do not
 * multiply. A step that has nothing to do is left out, and the cheapest maps are part of the folds.
 *
 * All that includes this is compiled once for each instruction set. The order of float arithmetic
 * is written out, so the width of the vectors cannot change a result. */
#ifndef NADIR_REDUCE_CPU_KERNELS_H
#define NADIR_REDUCE_CPU_KERNELS_H

#include "widen.h"

#if defined(LANES_AVX512)
#define VARIANT(name) nadir_impl_##name##_avx512
#elif defined(LANES_AVX2)
#define VARIANT(name) nadir_impl_##name##_avx2
#else
#define VARIANT(name) nadir_impl_##name##_baseline
#endif

#include "scratch.h"

enum { TYPE_COUNT = NADIR_F64 + 1 };

/* Rows of packed elements. Along, each row has a total; across, each column has. */
struct block {
    const char *x, *y;
    ptrdiff_t x_pitch, y_pitch; /* bytes from row to row */
    int rows, length;
    const int64_t *offsets; /* along: the rows are these segments of one packed run instead */
    int first_row;          /* across: how many rows the totals already hold */
    const double *centres;  /* for each total, what its elements are measured from */
    bool fetches_x,
        fetches_y; /* the rows are short, and follow one another where they are stored */
};

/* Several short rows at a time, or one from its end, make a pattern that hardware does not follow.
 * This asks for as many that come a little later. */
INLINE void prefetch_rows(const struct block *block, ptrdiff_t row, int rows) {
    enum { AHEAD_BYTES = 1024 };
    const ptrdiff_t bytes = rows * block->x_pitch;
    const ptrdiff_t start = row * block->x_pitch + larger(bytes, AHEAD_BYTES);
    for (ptrdiff_t at = start; block->fetches_x && at < start + bytes; at += CACHE_LINE) {
        __builtin_prefetch(block->x + at);
        if (block->fetches_y)
            __builtin_prefetch(block->y + at);
    }
}

/* Across: the rows that are folded together in turn `number`, `size` of them if there are enough.
 * Neighbouring long rows would be streams that end as soon as memory has got going, so where their
 * order is free they are taken from far apart. */
INLINE struct block group_of(const struct block *block, int number, int size, bool any_order) {
    enum { LONG_ROW_BYTES = 1024 };
    const int groups = block->rows / size;
    const bool spreads = any_order && block->x_pitch >= LONG_ROW_BYTES && number < groups;
    const ptrdiff_t row = spreads ? number : number * size;
    if (!spreads)
        prefetch_rows(block, row, size);
    return (struct block){
        .x = block->x + row * block->x_pitch,
        .y = block->y + row * block->y_pitch,
        .x_pitch = block->x_pitch * (spreads ? groups : 1),
        .y_pitch = block->y_pitch * (spreads ? groups : 1),
        .rows = (int)smaller(block->rows - number * size, size),
        .first_row = block->first_row + number * size,
        .centres = block->centres,
    };
}

struct row {
    const char *x, *y;
    int length;
};

INLINE struct row row_of(const struct block *block, ptrdiff_t width, int row) {
    if (!block->offsets)
        return (struct row){block->x + row * block->x_pitch, block->y + row * block->y_pitch,
                            block->length};
    const ptrdiff_t start = (block->offsets[row] - block->offsets[0]) * width;
    return (struct row){block->x + start, block->y + start,
                        (int)(block->offsets[row + 1] - block->offsets[row])};
}

/* What a kernel needs of the plan. Numbers are in the bits of a lane. */
struct constants {
    uint64_t flip, y_flip; /* bits that change before an element is used */
    uint64_t low, high;
    uint64_t fill; /* takes the place of a NaN */
    int16_t zero_point[2];
    bool outside, last, skips_nan;
    bool samples; /* along: only the first sample_size of each row */
    double p;
};

/* The mean of this many elements is within four standard deviations of the mean of all. */
CONSTANT_FN int sample_size(int count) { return (int)smaller(count, larger(count / 16, 1)); }

/* Totals go in one to three planes, PLANE_BYTES apart, from entry `first` on. Kernels write whole
 * vectors, and so may overwrite what follows their last entry. True if no later row could change
 * the totals. */
typedef bool fold_kernel(const struct block *block, const struct constants *constants, char *planes,
                         int first);

struct fold {
    fold_kernel *along, *across;
    uint8_t total_type; /* of the first plane */
};

/* Writes packed rows, with the same overrun, to `x_out` and, for MAP_CLEAN_PAIRS, `y_out`. */
typedef void map_kernel(const struct block *block, const struct constants *constants, char *x_out,
                        char *y_out);

typedef void convert_kernel(const char *from, ptrdiff_t pitch, int rows, int length, int zero_point,
                            char *to);

/* Packs `rows` rows of `length` elements, which are `stride` bytes apart. */
typedef void gather_kernel(const char *from, ptrdiff_t pitch, ptrdiff_t stride, int rows,
                           int length, char *to);

/* Each table is indexed last by the elements' type, and has only the entries that are used. */
#define gathers VARIANT(gathers)
extern gather_kernel *const gathers[9]; /* by width */

#define conversions VARIANT(conversions)
extern convert_kernel *const conversions[TYPE_COUNT][TYPE_COUNT]; /* to, from */

enum block_map {
    TO_SIZES,     /* |x|, which for integers is unsigned */
    TO_DISTANCES, /* |x - y|, likewise; of floats, 0 where they are equal or skipped */
    TO_GREATER,
    TO_CLEAN,       /* `fill` for each NaN */
    TO_CLEAN_PAIRS, /* 0 in both, where either is NaN */
    TO_UNORDERED,   /* NaN where either is */
    BLOCK_MAP_COUNT,
};

#define block_maps VARIANT(block_maps)
extern map_kernel *const block_maps[BLOCK_MAP_COUNT][TYPE_COUNT];

/* Sums in the elements' own float type. Along, they follow the summation tree. */
#define tree_sums VARIANT(tree_sums)
extern fold_kernel *const tree_sums[MAP_SQUARED_DISTANCE + 1][TYPE_COUNT];

#define strided_tree_sums VARIANT(strided_tree_sums)
extern fold_kernel *const strided_tree_sums[MAP_PRODUCT + 1]; /* of every other double */

/* After those of enum map come these terms. */
enum {
    TERM_SCALED_ROW = MAP_JACCARD + 1, /* x times the one y of its row */
    TERM_DEVIATIONS,                   /* two planes: x - centre, and its square */
    TERM_COUNTED_DEVIATIONS,           /* NaN is skipped, and a third plane counts the rest */
    TERM_EXPONENTIAL,                  /* two planes: exp(x - centre) if below it, and the others */
    TERM_POWER,                        /* likewise for (x / centre)^p */
    TERM_FACTOR,                       /* not a sum: a product, and its exponent */
    TERM_COUNT,
};

#define native_sums VARIANT(native_sums)
extern fold_kernel *const native_sums[TERM_SCALED_ROW + 1][TYPE_COUNT]; /* across */

/* Sums in doubles. Those with exp or log all take doubles, and are listed by their accuracy. */
#define real_sums VARIANT(real_sums)
extern const struct fold real_sums[TERM_COUNT][TYPE_COUNT];

enum integer_term {
    SUM_OF_VALUES,
    SUM_OF_PRODUCTS,
    SPLIT_SUM_OF_VALUES, /* and in a second plane, that of the upper 32 bits after `flip` */
    SPLIT_SUM_OF_PRODUCTS,
    EXACT_SUM_OF_PRODUCTS, /* three planes, as in SUM_INT */
    WRAPPED_PRODUCT,
    INTEGER_TERM_COUNT,
};

#define integer_folds VARIANT(integer_folds)
extern const struct fold integer_folds[INTEGER_TERM_COUNT][TYPE_COUNT];

/* These order the elements after `flip`, integers as signed ones, and give them as they were. */
enum extreme_fold {
    LEAST,
    LEAST_NUMBER, /* NaN only if all are */
    LEAST_AND_PLACE,
    EXTREME_FOLD_COUNT,
};

#define extreme_folds VARIANT(extreme_folds)
extern const struct fold extreme_folds[EXTREME_FOLD_COUNT][TYPE_COUNT];

/* An integer matches if it is within `high` above `low`, modulo its width, and a float if it is
 * from `low` to `high` with its `flip` bits cleared; or if not, with `outside`. */
enum match_fold { COUNT_MATCHES, FIND_MATCH, COUNT_UNEQUAL, FIND_UNEQUAL, MATCH_FOLD_COUNT };

#define match_folds VARIANT(match_folds)
extern const struct fold match_folds[MATCH_FOLD_COUNT][TYPE_COUNT];

/* The type of a plane of counts, or of places. A place is an index plus 1, or 0 for none. */
CONSTANT_FN int tally_type(int type) { return unsigned_type((int)larger(type_bytes(type), 2)); }

/* The most elements that a plane's entry may stand for. */
enum { MOST_IN_TOTAL = 1 << 15 };

#endif
