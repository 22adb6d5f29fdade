/* Planes of counts and of places, which for bytes are wider than the elements. */
#ifndef NADIR_REDUCE_CPU_TALLIES_H
#define NADIR_REDUCE_CPU_TALLIES_H

#include "kernels.h"

enum tally_update { ADD_COUNTS, TAKE_NEW_PLACES, KEEP_OLD_PLACES };

/* `news` has a count or a place for each lane, within a group that starts at `first_row`. Returns
 * the mask of entries that are still 0, in no order. */
INLINE vector update_tallies(int update, int type, char *plane, vector news, int first_row) {
    const int wide = tally_type(type);
    const vector zero = {0};
    vector empty = zero;
    const int halves = type_bytes(wide) / type_bytes(type);
    LANES_UNROLL
    for (int half = 0; half < halves; half++, plane += LANE_BYTES) {
        vector tallies = widen_integers(unsigned_type(type_bytes(type)), type_bytes(wide),
                                        half ? exchange(news, LANE_BYTES / 2) : news);
        const vector old = first_row ? load(plane) : zero;
        const vector none = equal(wide, tallies, zero);
        if (update == ADD_COUNTS)
            tallies = add(wide, tallies, old);
        else
            tallies =
                choose_bytes(update == KEEP_OLD_PLACES ? none | ~equal(wide, old, zero) : none, old,
                             add(wide, tallies, splat(type_bytes(wide), (uint64_t)first_row)));
        store(plane, tallies);
        empty |= equal(wide, tallies, zero);
    }
    return empty;
}

/* Defines name_across from  vector function(constants..., const struct block *group,
 *     const struct constants *, ptrdiff_t column, int count, char *planes, int first),
 * which folds a vector of columns and returns the mask of those that are not yet decided. A group
 * has up to `group_rows`, which are numbered or counted in the elements' own width. */
#define DEFINE_GROUP_LOOP(name, type, group_rows, any_order, function, ...)                  \
    static bool name##_across(const struct block *whole, const struct constants *given,      \
                              char *planes, int first) {                                     \
        const struct constants constants = *given;                                           \
        const struct block block = *whole;                                                   \
        for (int number = 0; number * (group_rows) < block.rows; number++) {                 \
            const struct block group = group_of(&block, number, group_rows, any_order);      \
            vector undecided = {0};                                                          \
            ptrdiff_t at = 0;                                                                \
            for (; at + lanes_of(type) <= block.length; at += lanes_of(type))                \
                undecided |=                                                                 \
                    function(__VA_ARGS__, &group, &constants, at, ALL_LANES, planes, first); \
            if (at < block.length)                                                           \
                undecided |= function(__VA_ARGS__, &group, &constants, at,                   \
                                      some_lanes(block.length - at), planes, first);         \
            if (!mask_bits(undecided))                                                       \
                return true;                                                                 \
        }                                                                                    \
        return false;                                                                        \
    }

#endif
