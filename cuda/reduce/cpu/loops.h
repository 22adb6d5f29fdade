/* The two loops of a fold, written once. A fold gives them a constant shape and two inline
 * functions: one that absorbs a vector of elements into totals, and one that joins totals. */
#ifndef NADIR_REDUCE_CPU_LOOPS_H
#define NADIR_REDUCE_CPU_LOOPS_H

#include "kernels.h"

struct totals {
    vector of[3];
};

/* The elements for one vector of totals. */
struct source {
    const char *x, *y;
    int count; /* or ALL_LANES */
    vf64 centres;
    const struct constants *constants;
};

typedef struct totals absorb_function(struct totals totals, struct source source);
typedef struct totals join_function(struct totals a, struct totals b);

struct shape {
    int element_bytes, total_type, planes;
    int step;          /* elements in a vector of totals, if along that is more than its lanes */
    uint64_t identity; /* of the first plane, in the bits of a lane; the others start at 0 */
    bool zeros_are_harmless, has_centres, y_is_fixed;
    bool is_brief;          /* across: so few instructions that the loop is worth unrolling */
    bool multiplies_floats; /* across: a product of floats, eight of which fit a double */
    bool flips; /* the totals are of elements after `flip`, and the planes hold them as they were */
};

INLINE struct totals no_totals(struct shape shape) {
    return (struct totals){{splat(type_bytes(shape.total_type), shape.identity)}};
}

INLINE vector plane_flip(struct shape shape, const struct constants *constants) {
    return splat(type_bytes(shape.total_type), shape.flips ? constants->flip : 0);
}

INLINE struct totals absorb_part(struct shape shape, absorb_function *absorb, struct totals totals,
                                 struct source source) {
    const vector used = lanes_in(shape.total_type, shape.zeros_are_harmless ? 0 : source.count);
    source.centres = (vf64)((vector)source.centres & used);
    struct totals more = absorb(totals, source);
    if (shape.zeros_are_harmless)
        return more;
    LANES_UNROLL
    for (int plane = 0; plane < shape.planes; plane++)
        more.of[plane] = choose_bytes(used, more.of[plane], totals.of[plane]);
    return more;
}

INLINE struct totals join_lanes(struct shape shape, join_function *join, struct totals totals) {
    LANES_UNROLL
    for (int level = __builtin_ctz(lanes_of(shape.total_type)) - 1; level >= 0; level--) {
        struct totals other = totals;
        LANES_UNROLL
        for (int plane = 0; plane < shape.planes; plane++)
            other.of[plane] = exchange(totals.of[plane], type_bytes(shape.total_type) << level);
        totals = join(totals, other);
    }
    return totals;
}

/* Floats have 128 bytes of running totals, whatever the vectors' width, and these are halved. */
INLINE struct totals fold_row(struct shape shape, absorb_function *absorb, join_function *join,
                              struct source start, int length) {
    enum { MOST_VECTORS = 128 / LANE_BYTES < 4 ? 4 : 128 / LANE_BYTES };
    const int vectors = type_is_float(shape.total_type) && !shape.flips ? 128 / LANE_BYTES : 4;
    const int step = shape.step ? shape.step : lanes_of(shape.total_type);
    const int step_bytes = step * shape.element_bytes;
    struct totals totals[MOST_VECTORS];
    LANES_UNROLL
    for (int i = 0; i < vectors; i++)
        totals[i] = no_totals(shape);
    for (; length >= vectors * step; length -= vectors * step) {
        prefetch_ahead(start.x, vectors * step_bytes);
        LANES_UNROLL
        for (int i = 0; i < vectors; i++, start.x += step_bytes, start.y += step_bytes)
            totals[i] = absorb(totals[i], start);
    }
    LANES_UNROLL
    for (int i = 0; i < vectors; i++, start.x += step_bytes, start.y += step_bytes) {
        if (length <= i * step)
            break;
        start.count = some_lanes(smaller(length - i * step, step));
        totals[i] = absorb_part(shape, absorb, totals[i], start);
    }
    LANES_UNROLL
    for (int level = __builtin_ctz(vectors) - 1; level >= 0; level--) {
        LANES_UNROLL
        for (int i = 0; i < 1 << level; i++)
            totals[i] = join(totals[i], totals[i + (1 << level)]);
    }
    return join_lanes(shape, join, totals[0]);
}

INLINE void fold_along(struct shape shape, absorb_function *absorb, join_function *join,
                       struct block block, struct constants constants, char *planes, int first) {
    const int width = type_bytes(shape.total_type);
    for (int number = 0; number < block.rows; number++) {
        const struct row row = row_of(&block, shape.element_bytes, number);
        const struct source start = {row.x, row.y, ALL_LANES,
                                     vf64_splat(shape.has_centres ? block.centres[number] : 0),
                                     &constants};
        const bool samples = shape.has_centres && constants.samples;
        const struct totals totals =
            fold_row(shape, absorb, join, start, samples ? sample_size(row.length) : row.length);
        LANES_UNROLL
        for (ptrdiff_t plane = 0; plane < shape.planes; plane++)
            store_first_lane(width,
                             planes + plane * PLANE_BYTES + (ptrdiff_t)(first + number) * width,
                             totals.of[plane] ^ plane_flip(shape, &constants));
    }
}

/* The rows that are folded in registers. */
CONSTANT_FN int group_rows(struct shape shape) { return shape.multiplies_floats ? 8 : 4; }

/* Folds a group of rows into one vector of each plane, from column `at` on. */
INLINE void fold_group(struct shape shape, absorb_function *absorb, join_function *join,
                       const struct block *group, const struct constants *constants, ptrdiff_t at,
                       int count, bool is_whole, char *planes) {
    const int type = shape.total_type;
    const vector flip = plane_flip(shape, constants);
    struct source source = {group->x + at * shape.element_bytes,
                            group->y + (shape.y_is_fixed ? 0 : at * shape.element_bytes),
                            count,
                            {0},
                            constants};
    if (shape.has_centres)
        source.centres = (vf64)load_as(type, type, (const char *)(group->centres + at), count);
    struct totals totals = no_totals(shape);
    if (type_is_float(type) && !shape.identity) /* adding to -0 changes nothing, and so is free */
        totals.of[0] = totals.of[1] = totals.of[2] = splat_real(type, -0.0);
    if (is_whole && shape.multiplies_floats) { /* two chains of multiplies halve the latency */
        struct totals halves[2] = {totals, totals};
        LANES_UNROLL
        for (int row = 0; row < group_rows(shape); row++, source.x += group->x_pitch)
            halves[row % 2] = absorb(halves[row % 2], source);
        totals.of[0] = multiply(type, halves[0].of[0], halves[1].of[0]);
    } else if (is_whole) {
        LANES_UNROLL
        for (int row = 0; row < group_rows(shape);
             row++, source.x += group->x_pitch, source.y += group->y_pitch)
            totals = absorb(totals, source);
    } else {
        LANES_ROLLED
        for (int row = 0; row < group->rows;
             row++, source.x += group->x_pitch, source.y += group->y_pitch)
            totals = absorb(totals, source);
    }
    planes += at * type_bytes(type);
    struct totals earlier = no_totals(shape);
    if (group->first_row) {
        LANES_UNROLL
        for (ptrdiff_t plane = 0; plane < shape.planes; plane++)
            earlier.of[plane] = load(planes + plane * PLANE_BYTES) ^ flip;
    }
    totals = join(earlier, totals);
    LANES_UNROLL
    for (ptrdiff_t plane = 0; plane < shape.planes; plane++)
        store(planes + plane * PLANE_BYTES, totals.of[plane] ^ flip);
}

INLINE void fold_across(struct shape shape, absorb_function *absorb, join_function *join,
                        struct block block, struct constants constants, char *planes, int first) {
    const int lanes = lanes_of(shape.total_type);
    planes += (ptrdiff_t)first * type_bytes(shape.total_type);
    for (int number = 0; number * group_rows(shape) < block.rows; number++) {
        const struct block group = group_of(&block, number, group_rows(shape), true);
        ptrdiff_t at = 0;
        while (shape.is_brief && group.rows == group_rows(shape) &&
               at + 4L * lanes <= block.length) {
            LANES_UNROLL
            for (int i = 0; i < 4; i++, at += lanes)
                fold_group(shape, absorb, join, &group, &constants, at, ALL_LANES, true, planes);
        }
        for (; group.rows == group_rows(shape) && at + lanes <= block.length; at += lanes)
            fold_group(shape, absorb, join, &group, &constants, at, ALL_LANES, true, planes);
        for (; at + lanes <= block.length; at += lanes)
            fold_group(shape, absorb, join, &group, &constants, at, ALL_LANES, false, planes);
        if (at < block.length)
            fold_group(shape, absorb, join, &group, &constants, at, some_lanes(block.length - at),
                       false, planes);
    }
}

/* Defines the fold_kernel name_along or name_across. */
#define DEFINE_LOOP(name, direction, shape, absorb, join)                                        \
    static bool name##_##direction(const struct block *block, const struct constants *constants, \
                                   char *planes, int first) {                                    \
        fold_##direction(shape, absorb, join, *block, *constants, planes, first);                \
        return false;                                                                            \
    }

/* Defines name_absorb, which calls `function` with constants before its own arguments. */
#define DEFINE_ABSORB(name, function, ...)                                           \
    INLINE struct totals name##_absorb(struct totals totals, struct source source) { \
        return function(__VA_ARGS__, totals, source);                                \
    }

#define DEFINE_FOLD(name, shape, join, function, ...)    \
    DEFINE_ABSORB(name, function, __VA_ARGS__)           \
    DEFINE_LOOP(name, along, shape, name##_absorb, join) \
    DEFINE_LOOP(name, across, shape, name##_absorb, join)

#define DEFINE_ADD_TOTALS(type)                                         \
    INLINE struct totals add_##type(struct totals a, struct totals b) { \
        LANES_UNROLL                                                    \
        for (int plane = 0; plane < 3; plane++)                         \
            a.of[plane] = add(NADIR_##type, a.of[plane], b.of[plane]);  \
        return a;                                                       \
    }
DEFINE_ADD_TOTALS(I32)
DEFINE_ADD_TOTALS(I64)
DEFINE_ADD_TOTALS(F32)
DEFINE_ADD_TOTALS(F64)

/* The term of a map that is plain arithmetic, in lanes of a float type. */
INLINE vector plain_term(int map, int type, vector x, vector y) {
    if (map == MAP_DISTANCE || map == MAP_SQUARED_DISTANCE)
        x = subtract(type, x, y);
    if (map == MAP_ABS || map == MAP_DISTANCE)
        return absolute(type, x);
    return map == MAP_VALUE ? x : multiply(type, x, map == MAP_PRODUCT ? y : x);
}

#endif
