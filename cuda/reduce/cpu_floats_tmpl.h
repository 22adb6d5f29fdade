/* Float sums and extremes of packed elements, included once for each of float and double with REAL,
 * REAL_BITS (its unsigned integer) and NAMED (which adds a suffix to a name) defined. */

#define LANES ((int)(VECTOR_BYTES / sizeof(REAL)))
#define VECTOR NAMED(vector)
#define BITS_VECTOR NAMED(bits_vector)
typedef REAL VECTOR __attribute__((vector_size(VECTOR_BYTES)));
typedef REAL_BITS BITS_VECTOR __attribute__((vector_size(VECTOR_BYTES)));

INLINE VECTOR NAMED(load)(const void *from) {
    VECTOR vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

INLINE REAL NAMED(element)(int type, const char *from, int i) {
    return type == NADIR_F64   ? (REAL)((const double *)from)[i]
           : type == NADIR_F32 ? ((const float *)from)[i]
                               : narrow_float_value(type, ((const uint16_t *)from)[i]);
}

INLINE REAL NAMED(term)(struct terms terms, int i) {
    const REAL x = NAMED(element)(terms.type, terms.in.x, i);
    if (terms.map == MAP_SQUARED_DISTANCE)
        return (x - (REAL)terms.centre) * (x - (REAL)terms.centre);
    if (terms.map == MAP_PRODUCT)
        return x * NAMED(element)(terms.type, terms.in.y, terms.y_is_fixed ? 0 : i);
    return terms.map == MAP_SQUARE ? x * x : x;
}

/* `count` is a constant power of two, up to LEAF_ROW. Left alone, compilers add one at a time. */
INLINE REAL NAMED(halve)(const REAL *sums, int count) {
    typedef REAL narrow __attribute__((vector_size(16)));
    enum { NARROW_LANES = 16 / sizeof(REAL) };
    if (count == 2)
        return sums[0] + sums[1];
    narrow parts[LEAF_ROW / NARROW_LANES];
#pragma GCC unroll 16
    for (int i = 0; i < count; i += NARROW_LANES)
        memcpy(&parts[i / NARROW_LANES], sums + i, sizeof *parts);
#pragma GCC unroll 4
    for (int level = __builtin_ctz(count / NARROW_LANES) - 1; level >= 0; level--) {
        const int half = 1 << level;
#pragma GCC unroll 8
        for (int i = 0; i < half; i++)
            parts[i] += parts[i + half];
    }
    const narrow last = parts[0];
    return NARROW_LANES == 2
               ? last[0] + last[1]
               : (last[0] + last[NARROW_LANES / 2]) + (last[1] + last[NARROW_LANES - 1]);
}

INLINE REAL NAMED(pair)(struct terms terms, int row, int lane) {
    return NAMED(term)(terms, row * LEAF_ROW + lane) +
           NAMED(term)(terms, (row + 1) * LEAF_ROW + lane);
}

INLINE VECTOR NAMED(load_elements)(int type, const char *from) {
    return type_bytes(type) == sizeof(REAL) ? NAMED(load)(from)
                                            : (VECTOR)widen_floats((const float *)from);
}

INLINE VECTOR NAMED(map_elements)(struct terms terms, VECTOR x) {
    if (terms.map == MAP_SQUARED_DISTANCE)
        return (x - (REAL)terms.centre) * (x - (REAL)terms.centre);
    if (terms.map == MAP_PRODUCT)
        return x * NAMED(load_elements)(terms.type, terms.in.y);
    return terms.map == MAP_SQUARE ? x * x : x;
}

/* Pairs up eight rows in registers. Each store would take a place among the instructions that wait
 * for memory, and so leave fewer lines in flight. */
INLINE void NAMED(add_eight_rows)(struct terms terms, REAL *restrict sums) {
    /* x is read over a line ahead of y. Level with it, two arrays that start at the same place in a
     * page can evict each other's line before all of it is read. Zen 3 gains from four lines. */
    enum { AHEAD = VECTOR_BYTES == 32 ? 8 : CACHE_LINE / VECTOR_BYTES + 1 };
    enum { ROW = LEAF_ROW / LANES, VECTORS = 8 * ROW };
    const bool binary = terms.map == MAP_PRODUCT;
    VECTOR totals[VECTORS];
#pragma GCC unroll 256
    for (int i = -AHEAD; i < VECTORS; i++) {
        if (i >= 0) {
            totals[i] = NAMED(map_elements)(skip_terms(terms, i * LANES), totals[i]);
#pragma GCC unroll 3
            for (int level = 0; level < __builtin_ctz(~(i / ROW)); level++)
                totals[i] += totals[i - (ROW << level)];
            if (binary || i / ROW % 2)
                KEEP_IN_REGISTER(totals[i]);
        }
        if (i + AHEAD < VECTORS) {
            const struct terms next = skip_terms(terms, (i + AHEAD) * LANES);
            totals[i + AHEAD] = NAMED(load_elements)(terms.type, next.in.x);
            if (binary)
                KEEP_IN_REGISTER(totals[i + AHEAD]);
            if ((next.in.x - terms.in.x) % CACHE_LINE == 0)
                prefetch_for_sum(next);
        }
    }
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < ROW; i++)
        memcpy(sums + i * LANES, &totals[VECTORS - ROW + i], VECTOR_BYTES);
}

/* For 16-bit floats, which take longer to widen than these stores do. */
INLINE void NAMED(add_eight_narrow_rows)(struct terms terms, REAL *restrict sums) {
    _Alignas(CACHE_LINE) REAL pairs[4][LEAF_ROW];
#pragma GCC unroll 1
    for (int pair = 0; pair < 4; pair++, terms = skip_terms(terms, 2 * LEAF_ROW))
        for (int i = 0; i < LEAF_ROW; i++)
            pairs[pair][i] = NAMED(pair)(terms, 0, i);
    for (int i = 0; i < LEAF_ROW; i++)
        sums[i] = (pairs[0][i] + pairs[1][i]) + (pairs[2][i] + pairs[3][i]);
}

/* Sums one leaf and, unless `apart` is 0, the one that many leaves further on. */
INLINE void NAMED(whole_leaves)(struct terms terms, int apart, REAL *totals) {
    enum { PARTS = 4, PART = 8 * LEAF_ROW };
    _Static_assert(LEAF == PARTS * PART, "the rows are paired by hand");
    _Alignas(CACHE_LINE) REAL parts[2][PARTS][LEAF_ROW];
    const int count = apart ? 2 : 1;
#pragma GCC unroll 1
    for (int part = 0; part < PARTS; part++)
#pragma GCC unroll 1
        for (int leaf = 0; leaf < count; leaf++) {
            const struct terms rows = skip_terms(terms, leaf * apart * LEAF + part * PART);
            if (type_bytes(terms.type) == 2)
                NAMED(add_eight_narrow_rows)(rows, parts[leaf][part]);
            else
                NAMED(add_eight_rows)(rows, parts[leaf][part]);
        }
#pragma GCC unroll 1
    for (int leaf = 0; leaf < count; leaf++, totals += apart) {
        REAL(*sums)[LEAF_ROW] = parts[leaf];
        for (int i = 0; i < LEAF_ROW; i++)
            sums[0][i] = (sums[0][i] + sums[1][i]) + (sums[2][i] + sums[3][i]);
        *totals = NAMED(halve)(sums[0], LEAF_ROW);
    }
}

static REAL NAMED(join_rows)(REAL (*sums)[LEAF_ROW], int rows) {
    for (int distance = 1; distance < rows; distance *= 2)
        for (int row = 0; row + distance < rows; row += 2 * distance)
            for (int i = 0; i < LEAF_ROW; i += LANES) {
                const VECTOR sum =
                    NAMED(load)(sums[row] + i) + NAMED(load)(sums[row + distance] + i);
                memcpy(sums[row] + i, &sum, sizeof sum);
            }
    return NAMED(halve)(sums[0], LEAF_ROW);
}

INLINE REAL NAMED(short_leaf)(struct terms terms, int count) {
    enum { PAIR = 2 * LEAF_ROW };
    _Alignas(CACHE_LINE) REAL sums[LEAF / PAIR][LEAF_ROW];
    int pairs = 0;
    for (; count >= PAIR; count -= PAIR, pairs++, terms = skip_terms(terms, PAIR))
        for (int i = 0; i < LEAF_ROW; i++)
            sums[pairs][i] = NAMED(pair)(terms, 0, i);
    memset(sums[pairs], 0, sizeof *sums);
    for (int first = 0; first < count; first += LEAF_ROW)
        for (int i = 0; i < smaller(count - first, LEAF_ROW); i++)
            sums[pairs][i] += NAMED(term)(terms, first + i);
    return NAMED(join_rows)(sums, pairs + (count > 0));
}

/* One row, in registers. `half` is a constant, and `count` is above it by at most as much. */
INLINE REAL NAMED(tiny_leaf)(struct terms terms, int count, int half) {
    REAL sums[LEAF_ROW / 2];
    if (count == 2 * half) {
        for (int i = 0; i < half; i++)
            sums[i] = NAMED(term)(terms, i) + NAMED(term)(terms, i + half);
        return NAMED(halve)(sums, half);
    }
#pragma GCC unroll 16
    for (int i = 0; i < half; i++)
        sums[i] = NAMED(term)(terms, i) + (i + half < count ? NAMED(term)(terms, i + half) : 0);
    return NAMED(halve)(sums, half);
}

/* `count` is from 3 to LEAF_ROW. */
INLINE REAL NAMED(sum_of_few)(struct terms terms, int count) {
    return count > 16  ? NAMED(tiny_leaf)(terms, count, 16)
           : count > 8 ? NAMED(tiny_leaf)(terms, count, 8)
           : count > 4 ? NAMED(tiny_leaf)(terms, count, 4)
                       : NAMED(tiny_leaf)(terms, count, 2);
}

INLINE REAL NAMED(sum_along)(struct terms terms, int count) {
    if (count < LEAF)
        return NAMED(short_leaf)(terms, count);
    /* A core draws more from memory in two long streams than in one. A product has two already. */
    enum { LONG_STREAM_LEAVES = 16 };
    const int whole = count / LEAF;
    const int apart = terms.map != MAP_PRODUCT && whole >= 2 * LONG_STREAM_LEAVES ? whole / 2 : 0;
    REAL leaves[FLOAT_SUM_STEP / LEAF];
    for (int turn = 0; turn < whole - apart; turn++) {
        const bool paired = turn < apart;
        const int leaf = paired ? turn : turn + apart;
        NAMED(whole_leaves)(skip_terms(terms, leaf * LEAF), paired ? apart : 0, leaves + leaf);
    }
    if (count % LEAF)
        leaves[whole] = NAMED(short_leaf)(skip_terms(terms, whole * LEAF), count % LEAF);
    const int filled = (int)divide_up(count, LEAF);
    /* NOLINTBEGIN(clang-analyzer-core.uninitialized.*): it loses track of the quotients */
    for (int distance = 1; distance < filled; distance *= 2)
        for (int leaf = 0; leaf + distance < filled; leaf += 2 * distance)
            leaves[leaf] += leaves[leaf + distance];
    return leaves[0];
    /* NOLINTEND(clang-analyzer-core.uninitialized.*) */
}

/* Adds four rows, `apart` rows apart, to a constant number of vectors of sums. */
INLINE void NAMED(add_vectors_across)(struct terms terms, const struct axis *rows, int apart,
                                      int vectors, bool prefetches, REAL *restrict sums) {
    VECTOR pairs[2][4];
#pragma GCC unroll 16
    for (int turn = 0; turn < 4 * vectors; turn++) {
        const int row = turn / vectors;
        const int i = turn % vectors;
        const struct terms at = skip_terms(skip_rows(terms, rows, (int64_t)row * apart), i * LANES);
        const VECTOR term = NAMED(map_elements)(at, NAMED(load_elements)(at.type, at.in.x));
        pairs[row / 2][i] = row % 2 ? pairs[row / 2][i] + term : term;
        if (prefetches)
            prefetch_for_sum(at);
    }
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < vectors; i++) {
        const VECTOR sum = NAMED(load)(sums + i * LANES) + (pairs[0][i] + pairs[1][i]);
        memcpy(sums + i * LANES, &sum, sizeof sum);
    }
}

INLINE void NAMED(add_four_across)(struct terms terms, const struct axis *rows, int apart,
                                   int width, bool prefetches, REAL *restrict sums) {
    int j = 0;
    if (type_bytes(terms.type) > 2 && !terms.y_is_fixed) {
        for (; j + 4 * LANES <= width; j += 4 * LANES)
            NAMED(add_vectors_across)(skip_terms(terms, j), rows, apart, 4, prefetches, sums + j);
        for (; j + LANES <= width; j += LANES)
            NAMED(add_vectors_across)(skip_terms(terms, j), rows, apart, 1, prefetches, sums + j);
    }
#define TERM(i) NAMED(term)(skip_rows(terms, rows, (int64_t)(i)*apart), j)
    for (; j < width; j++)
        sums[j] += (TERM(0) + TERM(1)) + (TERM(2) + TERM(3));
#undef TERM
}

INLINE void NAMED(sum_across)(struct terms terms, const struct axis *rows, int count, int width,
                              REAL *restrict sums) {
    enum { LONG_ROW_BYTES = 1024 };
    for (int j = 0; j < width; j++)
        sums[j] = 0;
    const int groups = count / 4;
    struct terms next = terms;
    /* Neighbouring long rows would be four streams that end as soon as memory has got going. */
    if (rows->stride[IN_X] >= LONG_ROW_BYTES) {
        for (int group = 0; group < groups; group++, next = skip_rows(next, rows, 1))
            NAMED(add_four_across)(next, rows, groups, width, false, sums);
    } else {
        for (int group = 0; group < groups; group++, next = skip_rows(next, rows, 4))
            NAMED(add_four_across)(next, rows, 1, width, true, sums);
    }
    for (int row = 4 * groups; row < count; row++)
        for (int j = 0; j < width; j++)
            sums[j] += NAMED(term)(skip_rows(terms, rows, row), j);
}

enum { NAMED(SEARCH_RUN) = 4 * LANES };

/* The position of the first least element, or greatest, among a multiple of SEARCH_RUN; -1 if there
 * may be a NaN. Finds the value, and then looks for it in the one stretch that holds it. */
static int NAMED(find_least)(const REAL *x, int count, bool descending) {
    enum { STRETCH = 512 };
    const BITS_VECTOR flip = (BITS_VECTOR){0} + ((REAL_BITS)descending << (8 * sizeof(REAL) - 1));
    const VECTOR zero = {0};
#define FLIPPED(i) ((VECTOR)((BITS_VECTOR)NAMED(load)(x + (i)) ^ flip))
    VECTOR lows[WIDE_STEP / STRETCH];
    VECTOR lowest = zero + (REAL)INFINITY;
    VECTOR probe = zero; /* a sum, which any NaN poisons */
    for (int start = 0; start < count; start += STRETCH) {
        VECTOR low = zero + (REAL)INFINITY;
        for (int i = start; i < smaller(start + STRETCH, count); i += 4 * LANES) {
            prefetch_ahead((const char *)(x + i), 4 * VECTOR_BYTES);
            const VECTOR a = FLIPPED(i);
            const VECTOR b = FLIPPED(i + LANES);
            const VECTOR c = FLIPPED(i + 2 * LANES);
            const VECTOR d = FLIPPED(i + 3 * LANES);
            low = NAMED(lesser)(low, NAMED(lesser)(NAMED(lesser)(a, b), NAMED(lesser)(c, d)));
            probe += (a + b) + (c + d);
        }
        lows[start / STRETCH] = low;
        lowest = NAMED(lesser)(lowest, low);
    }
    if (any_lane(probe != probe)) /* NOLINT(misc-redundant-expression): a test for NaN */
        return -1;
    REAL least = lowest[0];
    for (int lane = 1; lane < LANES; lane++)
        least = lowest[lane] < least ? lowest[lane] : least;
    int at = 0;
    while (!any_lane(lows[at / STRETCH] == least))
        at += STRETCH;
    while (!any_lane(FLIPPED(at) == least))
        at += LANES;
    while ((descending ? -x[at] : x[at]) != least)
        at++;
    return at;
#undef FLIPPED
}

#undef LANES
#undef VECTOR
#undef BITS_VECTOR
#undef REAL
#undef REAL_BITS
#undef NAMED
