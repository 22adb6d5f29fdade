/* Counts the elements that match, or finds the first or the last. */
#include "tallies.h"

CONSTANT_FN bool compares_pairs(int fold) { return fold == COUNT_UNEQUAL || fold == FIND_UNEQUAL; }

/* The mask of the elements from `at` on that match. */
INLINE vector matching(int fold, int type, struct row row, ptrdiff_t at, int count,
                       const struct constants *constants) {
    const int width = type_bytes(type);
    const vector x = load_for(type, type, row.x + at * width, count);
    vector mask;
    if (compares_pairs(fold)) {
        mask = ~equal(type, x, load_for(type, type, row.y + at * width, count));
    } else if (type_is_float(type)) {
        const vector size = x & splat(width, ~constants->flip);
        mask = (at_most(type, splat(width, constants->low), size) &
                at_most(type, size, splat(width, constants->high))) ^
               splat(1, -constants->outside);
    } else { /* the sign bits make a signed comparison do for an unsigned one */
        const vector above_low = subtract(type, x, splat(width, constants->low ^ sign_bit(width)));
        mask = below(type, splat(width, constants->high ^ sign_bit(width)), above_low) ^
               splat(1, -!constants->outside);
    }
    return mask & lanes_in(type, count);
}

INLINE int count_in_row(int fold, int type, struct row row, const struct constants *constants) {
    enum { MOST_STEPS = 255 / 4 };
    const ptrdiff_t lanes = lanes_of(type);
    vector total = {0};
    ptrdiff_t at = 0;
    while (at < row.length) {
        vector bytes = {0}; /* each counts its own mask */
        const ptrdiff_t end = smaller(row.length, at + MOST_STEPS * 4L * lanes);
        for (; at + 4 * lanes <= end; at += 4 * lanes) {
            vector four[4];
            prefetch_ahead(row.x + at * type_bytes(type), 4 * LANE_BYTES);
            LANES_UNROLL
            for (int i = 0; i < 4; i++)
                four[i] = matching(fold, type, row, at + i * lanes, ALL_LANES, constants);
            bytes = subtract(NADIR_U8, subtract(NADIR_U8, bytes, add(NADIR_U8, four[0], four[1])),
                             add(NADIR_U8, four[2], four[3]));
        }
        for (; at < end; at += lanes)
            bytes = subtract(
                NADIR_U8, bytes,
                matching(fold, type, row, at, some_lanes(smaller(end - at, lanes)), constants));
        total += add_bytes(bytes);
    }
    LANES_UNROLL
    for (int level = __builtin_ctz(LANES64) - 1; level >= 0; level--)
        total += exchange(total, 8 << level);
    return (int)(total[0] / type_bytes(type));
}

INLINE int place_in_row(int fold, int type, struct row row, const struct constants *constants) {
    const ptrdiff_t lanes = lanes_of(type);
    const bool last = !compares_pairs(fold) && constants->last;
    ptrdiff_t left = row.length;
    for (; left >= 4 * lanes; left -= 4 * lanes) {
        const ptrdiff_t at = last ? left - 4 * lanes : row.length - left;
        vector any = {0};
        LANES_UNROLL
        for (int i = 0; i < 4; i++)
            any |= matching(fold, type, row, at + i * lanes, ALL_LANES, constants);
        if (mask_bits(any))
            break;
    }
    for (; left > 0; left -= lanes) {
        const ptrdiff_t count = smaller(left, lanes);
        const ptrdiff_t at = last ? left - count : row.length - left;
        const uint64_t bits =
            mask_bits(matching(fold, type, row, at, some_lanes(count), constants));
        if (bits)
            return (int)at + 1 +
                   (last ? last_lane_in(type_bytes(type), bits)
                         : first_lane_in(type_bytes(type), bits));
    }
    return 0;
}

CONSTANT_FN bool counts(int fold) { return fold == COUNT_MATCHES || fold == COUNT_UNEQUAL; }

INLINE void match_along(int fold, int type, struct block block, struct constants constants,
                        char *planes, int first) {
    const int width = type_bytes(tally_type(type));
    for (int number = 0; number < block.rows; number++) {
        const struct row row = row_of(&block, type_bytes(type), number);
        if (!counts(fold))
            prefetch_rows(&block, number, 1);
        store_bits(width, planes + (ptrdiff_t)(first + number) * width,
                   (uint64_t)(counts(fold) ? count_in_row(fold, type, row, &constants)
                                           : place_in_row(fold, type, row, &constants)));
    }
}

INLINE vector match_in_columns(int fold, int type, const struct block *group,
                               const struct constants *constants, ptrdiff_t at, int count,
                               char *planes, int first) {
    const int lane = signed_type(type_bytes(type));
    const bool last = !compares_pairs(fold) && constants->last;
    char *plane = planes + (first + at) * type_bytes(tally_type(type));
    struct row row = {group->x, group->y, 0};
    vector tally = {0};
    vector seen = {0};
    vector place = {0};
    /* For the first match, the tally counts the rows from that one on. */
    for (int number = 0; number < group->rows;
         number++, row.x += group->x_pitch, row.y += group->y_pitch) {
        const vector mask = matching(fold, type, row, at, count, constants);
        seen |= mask;
        place = add(lane, place, splat(type_bytes(type), 1));
        tally = last ? choose_bytes(mask, place, tally)
                     : subtract(lane, tally, counts(fold) ? mask : seen);
    }
    if (counts(fold) || last) {
        update_tallies(counts(fold) ? ADD_COUNTS : TAKE_NEW_PLACES, type, plane, tally,
                       group->first_row);
        return ~(vector){0};
    }
    /* Lanes past the last column count as decided. */
    tally = subtract(lane, add(lane, place, splat(type_bytes(type), 1)), tally) &
            (seen | ~lanes_in(type, count));
    return update_tallies(KEEP_OLD_PLACES, type, plane, tally, group->first_row);
}

/* clang-format off */
#define EACH_TYPE(X, fold) \
    X(fold, I8, U16) X(fold, I16, U16) X(fold, I32, U32) X(fold, I64, U64) X(fold, F32, U32) X(fold, F64, U64)
#define EACH_FOLD(X) \
    EACH_TYPE(X, COUNT_MATCHES) EACH_TYPE(X, FIND_MATCH) EACH_TYPE(X, COUNT_UNEQUAL) EACH_TYPE(X, FIND_UNEQUAL)
/* clang-format on */

/* More than eight rows at a time, of x and y together, could all want one set of the cache. */
#define DEFINE_MATCH(fold, type, tally)                                                          \
    static bool fold##_##type##_along(                                                           \
        const struct block *block, const struct constants *constants, char *planes, int first) { \
        match_along(fold, NADIR_##type, *block, *constants, planes, first);                      \
        return false;                                                                            \
    }                                                                                            \
    DEFINE_GROUP_LOOP(fold##_##type, NADIR_##type, compares_pairs(fold) ? 4 : 8,                 \
                      (fold) != FIND_MATCH, match_in_columns, fold, NADIR_##type)
EACH_FOLD(DEFINE_MATCH)

#define LIST_FOLD(fold, type, tally) \
    [fold][NADIR_##type] = {fold##_##type##_along, fold##_##type##_across, NADIR_##tally},
const struct fold match_folds[MATCH_FOLD_COUNT][TYPE_COUNT] = {EACH_FOLD(LIST_FOLD)};
