/* Sums of floats in their own type: along rows by the summation tree, and across them. */
#include "loops.h"

enum { MOST_ROW_VECTORS = LEAF_ROW * 8 / LANE_BYTES };

struct terms {
    int map, type;
    const char *x, *y;
    ptrdiff_t stride; /* a constant: the elements' width, or for doubles twice that */
};

CONSTANT_FN int row_vectors(int type) { return LEAF_ROW / lanes_of(type); }

INLINE struct terms skip_terms(struct terms terms, ptrdiff_t count) {
    terms.x += count * terms.stride;
    terms.y += count * terms.stride;
    return terms;
}

INLINE vector load_elements(struct terms terms, const char *from, int count) {
    if (terms.stride == type_bytes(terms.type))
        return load_as(terms.type, terms.type, from, count);
    if (count == ALL_LANES)
        return load_every_other(8, from);
    vector elements = {0};
    for (int i = 0; i < count; i++)
        elements[i] = load_bits(8, from + i * terms.stride);
    return elements;
}

INLINE vector map_elements(struct terms terms, vector x, int count) {
    return plain_term(terms.map, terms.type, x,
                      map_is_binary(terms.map) ? load_elements(terms, terms.y, count) : x);
}

INLINE vector load_terms(struct terms terms, int count) {
    return map_elements(terms, load_elements(terms, terms.x, count), count);
}

/* Halves a constant power of two of vectors, and then the last one's lanes. */
INLINE vector halve(int type, vector *sums, int vectors) {
    LANES_UNROLL
    for (int level = __builtin_ctz(vectors) - 1; level >= 0; level--) {
        LANES_UNROLL
        for (int i = 0; i < 1 << level; i++)
            sums[i] = add(type, sums[i], sums[i + (1 << level)]);
    }
    vector total = sums[0];
    LANES_UNROLL
    for (int level = __builtin_ctz(lanes_of(type)) - 1; level >= 0; level--)
        total = add(type, total, exchange(total, type_bytes(type) << level));
    return total;
}

/* Pairs up rows in registers. Each store would take a place among the instructions that wait
 * for memory, and so leave fewer lines in flight. */
INLINE void add_rows(struct terms terms, int rows, vector *restrict sums) {
    /* x is read over a line ahead of y. Level with it, two arrays that start at the same place in a
     * page can evict each other's line before all of it is read. Zen 3 gains from four lines. */
    enum { AHEAD = LANE_BYTES == 32 ? 8 : CACHE_LINE / LANE_BYTES + 1 };
    const int row = row_vectors(terms.type);
    const int lanes = lanes_of(terms.type);
    const bool binary = map_is_binary(terms.map);
    vector totals[8 * MOST_ROW_VECTORS];
    LANES_UNROLL
    for (int i = -AHEAD; i < rows * row; i++) {
        if (i >= 0) {
            totals[i] = map_elements(skip_terms(terms, (ptrdiff_t)i * lanes), totals[i], ALL_LANES);
            LANES_UNROLL
            for (int level = 0; level < __builtin_ctz(~(i / row)); level++)
                totals[i] = add(terms.type, totals[i], totals[i - (row << level)]);
            if (binary || i / row % 2)
                KEEP_IN_REGISTER(totals[i]);
        }
        if (i + AHEAD < rows * row) {
            const struct terms next = skip_terms(terms, (ptrdiff_t)(i + AHEAD) * lanes);
            totals[i + AHEAD] = load_elements(next, next.x, ALL_LANES);
            if (binary)
                KEEP_IN_REGISTER(totals[i + AHEAD]);
            if (LANE_BYTES == CACHE_LINE) { /* it speeds up Zen 5, and slows Zen 3 */
                prefetch_ahead(next.x, 1);
                prefetch_ahead(next.y, binary);
            }
        }
    }
    LANES_UNROLL
    for (int i = 0; i < row; i++)
        sums[i] = totals[(rows - 1) * row + i];
}

/* The rows that add_rows takes: as many as fit 32 vectors. Any power of two gives the same sums. */
CONSTANT_FN int rows_at_once(int type) {
    return (int)smaller(32 / row_vectors(type), 4 + 4 * (LANE_BYTES > 16));
}

typedef vector row_of_sums[MOST_ROW_VECTORS];

/* Under rows_at_once rows, of which the last may be short. */
INLINE void add_last_rows(struct terms terms, int count, row_of_sums *sums) {
    const int lanes = lanes_of(terms.type);
    for (; count >= LEAF_ROW; count -= LEAF_ROW, sums++, terms = skip_terms(terms, LEAF_ROW)) {
        LANES_UNROLL
        for (int i = 0; i < row_vectors(terms.type); i++)
            (*sums)[i] = load_terms(skip_terms(terms, (ptrdiff_t)i * lanes), ALL_LANES);
    }
    if (count == 0)
        return;
    LANES_ROLLED
    for (int i = 0; i < row_vectors(terms.type); i++)
        (*sums)[i] = load_terms(skip_terms(terms, smaller((int64_t)i * lanes, count)),
                                some_lanes(larger(smaller(count - i * lanes, lanes), 0)));
}

/* Leaves the sum of the rows, joined in pairs, in the first. */
INLINE void join_rows(int type, row_of_sums *sums, int rows) {
    for (int distance = 1; distance < rows; distance *= 2)
        for (int row = 0; row + distance < rows; row += 2 * distance) {
            LANES_UNROLL
            for (int i = 0; i < row_vectors(type); i++)
                sums[row][i] = add(type, sums[row][i], sums[row + distance][i]);
        }
}

/* Sums one leaf of `count` terms and, unless `apart` is 0, the whole one that many leaves on. */
INLINE void sum_leaves(struct terms terms, int count, int apart, vector *totals) {
    const int type = terms.type;
    const int part = rows_at_once(type) * LEAF_ROW;
    const int leaves = apart ? 2 : 1;
    row_of_sums sums[2][LEAF / LEAF_ROW / 2 + 8];
    int parts = count / part;
    LANES_ROLLED
    for (int i = 0; i < parts; i++) {
        LANES_ROLLED
        for (int leaf = 0; leaf < leaves; leaf++)
            add_rows(skip_terms(terms, leaf * apart * LEAF + i * part), rows_at_once(type),
                     sums[leaf][i]);
    }
    if (count % part) {
        add_last_rows(skip_terms(terms, (ptrdiff_t)parts * part), count % part, sums[0] + parts);
        join_rows(type, sums[0] + parts++, (int)divide_up(count % part, LEAF_ROW));
    }
    LANES_ROLLED
    for (int leaf = 0; leaf < leaves; leaf++, totals += apart) {
        vector row[MOST_ROW_VECTORS];
        if (parts != 4)
            join_rows(type, sums[leaf], parts);
        LANES_UNROLL
        for (int i = 0; i < row_vectors(type); i++)
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `parts` is above 0 */
            row[i] = parts != 4 ? sums[leaf][0][i]
                                : add(type, add(type, sums[leaf][0][i], sums[leaf][1][i]),
                                      add(type, sums[leaf][2][i], sums[leaf][3][i]));
        *totals = halve(type, row, row_vectors(type));
    }
}

INLINE vector sum_long_row(struct terms terms, int count) {
    /* A core draws more from memory in two long streams than in one. A product has two already. */
    enum { LONG_STREAM_LEAVES = 16 };
    const int leaves = (int)divide_up(count, LEAF);
    const int apart =
        !map_is_binary(terms.map) && count >= 2 * LONG_STREAM_LEAVES * LEAF ? count / LEAF / 2 : 0;
    vector totals[MOST_IN_TOTAL / LEAF];
    for (int turn = 0; turn < leaves - apart; turn++) {
        const int leaf = turn < apart ? turn : turn + apart;
        sum_leaves(skip_terms(terms, (ptrdiff_t)leaf * LEAF),
                   (int)smaller(count - leaf * LEAF, LEAF), turn < apart ? apart : 0,
                   totals + leaf);
    }
    /* NOLINTBEGIN(clang-analyzer-core.*): it loses track of the quotients */
    for (int distance = 1; distance < leaves; distance *= 2)
        for (int leaf = 0; leaf + distance < leaves; leaf += 2 * distance)
            totals[leaf] = add(terms.type, totals[leaf], totals[leaf + distance]);
    return totals[0];
    /* NOLINTEND(clang-analyzer-core.*) */
}

/* Up to `most` terms, in registers. That is a constant: a row of the tree, or a half or twice it.
 */
INLINE vector sum_short_row(struct terms terms, int count, int most, bool whole) {
    const int lanes = lanes_of(terms.type);
    const int vectors = (int)divide_up(most, lanes);
    vector sums[2 * MOST_ROW_VECTORS];
    LANES_UNROLL
    for (int i = 0; i < vectors; i++)
        sums[i] =
            !whole && count <= i * lanes
                ? (vector){0}
                : load_terms(skip_terms(terms, (ptrdiff_t)i * lanes),
                             whole ? ALL_LANES : some_lanes(smaller(count - i * lanes, lanes)));
    return halve(terms.type, sums, vectors);
}

/* `length` is a constant power of two. */
INLINE vector sum_whole_row(struct terms terms, int length) {
    if (length <= 2 * LEAF_ROW)
        return sum_short_row(terms, length, length, true);
    row_of_sums sums;
    add_rows(terms, length / LEAF_ROW, sums);
    return halve(terms.type, sums, row_vectors(terms.type));
}

INLINE void sum_whole_rows(int map, int type, const struct block *block, int length, char *totals) {
    struct terms terms = {map, type, block->x, block->y, type_bytes(type)};
    for (int row = 0; row < block->rows; row++, totals += type_bytes(type)) {
        prefetch_ahead(terms.x, length * type_bytes(type));
        store_first_lane(type_bytes(type), totals,
                         add(type, sum_whole_row(terms, length), (vector){0}));
        terms.x += block->x_pitch;
        terms.y += block->y_pitch;
    }
}

INLINE void sum_along(int map, int type, struct block block, char *totals) {
    const int width = type_bytes(type);
    /* A constant length takes every branch out of the loop. */
    if (!block.offsets && block.length == LEAF_ROW / 2)
        return sum_whole_rows(map, type, &block, LEAF_ROW / 2, totals);
    if (!block.offsets && block.length == LEAF_ROW)
        return sum_whole_rows(map, type, &block, LEAF_ROW, totals);
    if (!block.offsets && block.length == 4 * LEAF_ROW && rows_at_once(type) >= 4)
        return sum_whole_rows(map, type, &block, 4 * LEAF_ROW, totals);
    for (ptrdiff_t number = 0; number < block.rows; number++) {
        const struct row row = row_of(&block, width, (int)number);
        const struct terms terms = {map, type, row.x, row.y, width};
        if (row.length <= 4 * LEAF_ROW)
            prefetch_rows(&block, number, 1);
        const vector total = row.length <= 2 * LEAF_ROW
                                 ? sum_short_row(terms, row.length, 2 * LEAF_ROW, false)
                                 : sum_long_row(terms, row.length);
        store_first_lane(width, totals + number * width, add(type, total, (vector){0}));
    }
}

INLINE void sum_along_strided(int map, struct block block, double *totals) {
    for (int number = 0; number < block.rows; number++) {
        const struct row row = row_of(&block, 16, number);
        const struct terms terms = {map, NADIR_F64, row.x, row.y, 16};
        totals[number] = row.length ? ((vf64)sum_long_row(terms, row.length))[0] + 0.0 : 0;
    }
}

INLINE struct totals add_term(int map, int type, struct totals totals, struct source source) {
    const int width = type_bytes(type);
    const vector x = load_as(type, type, source.x, source.count);
    const vector term =
        map == TERM_SCALED_ROW
            ? multiply(type, x, splat(width, load_bits(width, source.y)))
            : map_elements((struct terms){map, type, source.x, source.y, width}, x, source.count);
    totals.of[0] = add(type, totals.of[0], term);
    return totals;
}

/* clang-format off */
#define OF_FLOATS(X, map) X(map, F32) X(map, F64)
#define EACH_TREE_SUM(X)                                                      \
    OF_FLOATS(X, MAP_VALUE) OF_FLOATS(X, MAP_ABS) OF_FLOATS(X, MAP_SQUARE)    \
    OF_FLOATS(X, MAP_PRODUCT) OF_FLOATS(X, MAP_DISTANCE) X(MAP_SQUARED_DISTANCE, F64)
#define EACH_NATIVE_SUM(X) EACH_TREE_SUM(X) OF_FLOATS(X, TERM_SCALED_ROW)
/* clang-format on */

#define DEFINE_TREE_SUM(map, type)                                                              \
    static bool map##_##type##_along(const struct block *block, const struct constants *unused, \
                                     char *planes, int first) {                                 \
        (void)unused;                                                                           \
        sum_along(map, NADIR_##type, *block,                                                    \
                  planes + (ptrdiff_t)first * type_bytes(NADIR_##type));                        \
        return false;                                                                           \
    }
EACH_TREE_SUM(DEFINE_TREE_SUM)

#define DEFINE_STRIDED_SUM(map)                                                          \
    static bool map##_strided(const struct block *block, const struct constants *unused, \
                              char *planes, int first) {                                 \
        (void)unused;                                                                    \
        sum_along_strided(map, *block, (double *)planes + first);                        \
        return false;                                                                    \
    }
DEFINE_STRIDED_SUM(MAP_VALUE)
DEFINE_STRIDED_SUM(MAP_SQUARE)
DEFINE_STRIDED_SUM(MAP_PRODUCT)

fold_kernel *const strided_tree_sums[MAP_PRODUCT + 1] = {[MAP_VALUE] = MAP_VALUE_strided,
                                                         [MAP_SQUARE] = MAP_SQUARE_strided,
                                                         [MAP_PRODUCT] = MAP_PRODUCT_strided};

CONSTANT_FN struct shape shape_of(int map, int type) {
    return (struct shape){type_bytes(type), type, 1, .is_brief = true,
                          .y_is_fixed = map == TERM_SCALED_ROW};
}

#define DEFINE_NATIVE_SUM(map, type)                                                      \
    DEFINE_ABSORB(map##_##type, add_term, map, NADIR_##type)                              \
    DEFINE_LOOP(map##_##type, across, shape_of(map, NADIR_##type), map##_##type##_absorb, \
                add_##type)
EACH_NATIVE_SUM(DEFINE_NATIVE_SUM)

#define LIST_ALONG(map, type) [map][NADIR_##type] = map##_##type##_along,
#define LIST_ACROSS(map, type) [map][NADIR_##type] = map##_##type##_across,
fold_kernel *const tree_sums[MAP_SQUARED_DISTANCE + 1][TYPE_COUNT] = {EACH_TREE_SUM(LIST_ALONG)};
fold_kernel *const native_sums[TERM_SCALED_ROW + 1][TYPE_COUNT] = {EACH_NATIVE_SUM(LIST_ACROSS)};
