/* Map: from a block of elements to a block of the same width. */
#include "kernels.h"

INLINE vector integer_distance(int type, vector x, vector y, vector flip) {
    const vector ascending = below(type, x ^ flip, y ^ flip);
    return subtract(type, subtract(type, x, y) ^ ascending, ascending);
}

INLINE vector mapped(int map, int type, vector x, vector y, const struct constants *constants) {
    const int width = type_bytes(type);
    const vector flip = splat(width, constants->flip);
    switch (map) {
    case TO_SIZES:
        return absolute(type, x);
    case TO_DISTANCES:
        if (!type_is_float(type))
            return integer_distance(type, x, y, flip);
        return absolute(type, subtract(type, x, y)) &
               ~(equal(type, x, y) | (unordered(type, x, y) & splat(1, -constants->skips_nan)));
    case TO_GREATER:
        return x ^ y ^ flip ^ lesser(type, x ^ flip, y ^ flip);
    case TO_CLEAN:
        return choose(unordered(type, x, x), splat(width, constants->fill), x);
    case TO_CLEAN_PAIRS:
        return x & ~unordered(type, x, y);
    default:
        return unordered(type, x, y);
    }
}

INLINE void map_vector(int map, int type, const struct row *row, ptrdiff_t at, int count,
                       const struct constants *constants, char *x_out, char *y_out) {
    const vector x = load_as(type, type, row->x + at, count);
    const vector y =
        map == TO_SIZES || map == TO_CLEAN ? x : load_as(type, type, row->y + at, count);
    store(x_out + at, mapped(map, type, x, y, constants));
    if (map == TO_CLEAN_PAIRS)
        store(y_out + at, mapped(map, type, y, x, constants));
}

INLINE void map_block(int map, int type, struct block block, struct constants constants,
                      char *x_out, char *y_out) {
    const ptrdiff_t bytes = (ptrdiff_t)block.length * type_bytes(type);
    for (int number = 0; number < block.rows; number++, x_out += bytes, y_out += bytes) {
        const struct row row = {block.x + number * block.x_pitch, block.y + number * block.y_pitch,
                                0};
        ptrdiff_t at = 0;
#pragma GCC unroll 2
        for (; at + LANE_BYTES <= bytes; at += LANE_BYTES)
            map_vector(map, type, &row, at, ALL_LANES, &constants, x_out, y_out);
        if (at < bytes)
            map_vector(map, type, &row, at, some_lanes((bytes - at) / type_bytes(type)), &constants,
                       x_out, y_out);
    }
}

/* clang-format off */
#define OF_INTEGERS(X, map) X(map, I8) X(map, I16) X(map, I32) X(map, I64)
#define OF_FLOATS(X, map) X(map, F32) X(map, F64)
#define EACH_MAP(X)                                                                 \
    OF_INTEGERS(X, TO_SIZES) OF_INTEGERS(X, TO_DISTANCES) OF_INTEGERS(X, TO_GREATER) \
    OF_FLOATS(X, TO_SIZES) X(TO_DISTANCES, F64) X(TO_DISTANCES, F32)                \
    OF_FLOATS(X, TO_CLEAN) OF_FLOATS(X, TO_CLEAN_PAIRS) OF_FLOATS(X, TO_UNORDERED)
/* clang-format on */

#define DEFINE_MAP(map, type)                                                              \
    static void map##_##type(const struct block *block, const struct constants *constants, \
                             char *x_out, char *y_out) {                                   \
        map_block(map, NADIR_##type, *block, *constants, x_out, y_out);                    \
    }
EACH_MAP(DEFINE_MAP)

#define LIST_MAP(map, type) [map][NADIR_##type] = map##_##type,
map_kernel *const block_maps[BLOCK_MAP_COUNT][TYPE_COUNT] = {EACH_MAP(LIST_MAP)};
