/* The least element, and its place. The greatest is the least after its bits are flipped. */
#include "loops.h"
#include "tallies.h"

CONSTANT_FN uint64_t greatest_bits(int type) {
    return type == NADIR_F32   ? f32_bits(INFINITY)
           : type == NADIR_F64 ? f64_bits(INFINITY)
                               : sign_bit(type_bytes(type)) - 1;
}

INLINE vector load_flipped(int type, const char *from, int count,
                           const struct constants *constants) {
    return load_for(type, type, from, count) ^ splat(type_bytes(type), constants->flip);
}

/* Of two floats that tie, `lesser` gives its second, so the OR of both orders is -0 if either is.
 * It is also NaN if either is. */
INLINE vector least_of(int fold, int type, vector a, vector b) {
    if (!type_is_float(type))
        return lesser(type, a, b);
    if (fold == LEAST)
        return lesser(type, a, b) | lesser(type, b, a);
    a = choose(unordered(type, a, a), b, a);
    return lesser(type, b, a) | (b & equal(type, a, b));
}

INLINE struct totals take_least(int fold, int type, struct totals totals, struct source source) {
    totals.of[0] = least_of(fold, type, totals.of[0],
                            load_flipped(type, source.x, source.count, source.constants));
    return totals;
}

CONSTANT_FN struct shape shape_of(int fold, int type) {
    return (struct shape){type_bytes(type), type, 1, .flips = true,
                          .identity = fold == LEAST ? greatest_bits(type) : UINT64_MAX};
}

/* Searches go by groups of four vectors, and stretches of up to this many groups. */
enum { GROUP_BYTES = 4 * LANE_BYTES, STRETCH_GROUPS = 2048 / GROUP_BYTES };

struct group {
    vector of[4];
};

/* Lanes past the `count` elements get the greatest number. */
INLINE struct group load_group(int type, const char *x, int count,
                               const struct constants *constants) {
    const int lanes = lanes_of(type);
    struct group group;
    LANES_UNROLL
    for (int i = 0; i < 4; i++, x += LANE_BYTES) {
        const int part = some_lanes(smaller(count - i * lanes, lanes));
        group.of[i] = splat(type_bytes(type), greatest_bits(type));
        if (count == ALL_LANES || count >= (i + 1) * lanes)
            group.of[i] = load_flipped(type, x, ALL_LANES, constants);
        else if (count > i * lanes)
            group.of[i] = choose_bytes(lanes_in(type, part), load_flipped(type, x, part, constants),
                                       group.of[i]);
    }
    return group;
}

/* NaNs are passed over, but `*nans` gains their lanes. */
INLINE vector least_in_group(int type, struct group group, vector *nans) {
    if (!type_is_float(type))
        return lesser(type, lesser(type, group.of[0], group.of[1]),
                      lesser(type, group.of[2], group.of[3]));
    *nans |= unordered(type, group.of[0], group.of[1]) | unordered(type, group.of[2], group.of[3]);
    vector least = splat(type_bytes(type), greatest_bits(type));
    LANES_UNROLL
    for (int i = 0; i < 4; i++)
        least = lesser(type, group.of[i], least);
    return least;
}

INLINE vector least_lane(int type, vector x) {
    LANES_UNROLL
    for (int level = __builtin_ctz(lanes_of(type)) - 1; level >= 0; level--)
        x = lesser(type, x, exchange(x, type_bytes(type) << level));
    return x;
}

/* The first of a group's lanes that equals `wanted`, or one past the last. */
INLINE int lane_in_group(int type, struct group group, vector wanted) {
    const int lanes = lanes_of(type);
    if (type_bytes(type) >= 4) {
        uint64_t bits = lanes < 16 ? UINT64_C(1) << 4 * lanes % 64 : 0;
        LANES_UNROLL
        for (int i = 0; i < 4; i++)
            bits |= lane_bits(type_bytes(type), equal(type, group.of[i], wanted)) << i * lanes;
        return bits ? __builtin_ctzll(bits) : 4 * lanes;
    }
    int first = 4 * lanes;
    LANES_UNROLL
    for (int i = 3; i >= 0; i--) {
        const uint64_t bits = mask_bits(equal(type, group.of[i], wanted));
        const int here = i * lanes + first_lane_in(type_bytes(type), bits | SIGN_BIT);
        first ^= (first ^ here) & -(bits != 0);
    }
    return first;
}

/* A search for the first least number in a stretch, in three stages. Where that lies decides no
 * branch, as one would be mispredicted in every short row. The last group ends with the stretch,
 * and so may overlap the one before. */
struct search {
    vector least, groups; /* for each lane, and the number of the first group that has it */
    vector nans;
    struct row row;
    int first; /* element of the group that has the least of all */
};

CONSTANT_FN int group_size(int type) { return 4 * lanes_of(type); }

CONSTANT_FN int number_type(int type) { return signed_type((int)smaller(type_bytes(type), 4)); }

INLINE struct search search_lanes(int type, struct row row, const struct constants *constants) {
    struct search search;
    search.least = splat(type_bytes(type), greatest_bits(type));
    search.groups = search.nans = (vector){0};
    search.row = row;
    search.first = 0;
    if (row.length < group_size(type)) {
        search.least = least_in_group(
            type, load_group(type, row.x, some_lanes(row.length), constants), &search.nans);
        return search;
    }
    vector number = {0};
    for (int at = 0; at < row.length; at += group_size(type)) {
        const char *from = row.x + smaller(at, row.length - group_size(type)) * type_bytes(type);
        prefetch_ahead(from, GROUP_BYTES);
        const vector low =
            least_in_group(type, load_group(type, from, ALL_LANES, constants), &search.nans);
        search.groups = choose_bytes(below(type, low, search.least), number, search.groups);
        search.least = lesser(type, low, search.least);
        number = add(number_type(type), number, splat(type_bytes(number_type(type)), 1));
    }
    return search;
}

INLINE void choose_group(int type, struct search *search) {
    const int last = search->row.length - group_size(type);
    const vector wanted = least_lane(type, search->least);
    const vector groups =
        choose_bytes(equal(type, search->least, wanted), search->groups, splat(1, INT8_MAX));
    search->least = wanted;
    if (last > 0)
        search->first = (int)smaller(
            (int64_t)(least_lane(number_type(type), groups)[0] & 0xff) * group_size(type), last);
}

/* The index, or the stretch's length or more if it has no number. */
INLINE int choose_lane(int type, const struct search *search, const struct constants *constants) {
    const struct row row = search->row;
    const int last = row.length - group_size(type);
    if (last < 0)
        return lane_in_group(type, load_group(type, row.x, some_lanes(row.length), constants),
                             search->least);
    /* Infinities alone point to the first group, though NaNs may fill that. */
    for (int at = search->first;; at = (int)smaller(at + group_size(type), last)) {
        const int lane = lane_in_group(
            type, load_group(type, row.x + (ptrdiff_t)at * type_bytes(type), ALL_LANES, constants),
            search->least);
        if (!type_is_float(type) || lane < group_size(type) || at == last)
            return at + lane;
    }
}

/* The least number of a whole stretch, in some lane, by the fewest instructions. */
INLINE vector scan_stretch(int type, const char *x, const struct constants *constants,
                           vector *nans) {
    const vector greatest = splat(type_bytes(type), greatest_bits(type));
    struct group lows = {{greatest, greatest, greatest, greatest}};
    LANES_ROLLED
    for (int i = 0; i < STRETCH_GROUPS; i++, x += GROUP_BYTES) {
        const struct group group = load_group(type, x, ALL_LANES, constants);
        prefetch_ahead(x, GROUP_BYTES);
        LANES_UNROLL
        for (int j = 0; j < 4; j++)
            lows.of[j] = lesser(type, group.of[j], lows.of[j]);
        least_in_group(type, group, nans);
    }
    return lesser(type, lesser(type, lows.of[0], lows.of[1]), lesser(type, lows.of[2], lows.of[3]));
}

INLINE int place_of_nan(int type, struct row row, ptrdiff_t at) {
    for (;; at += lanes_of(type)) {
        const vector x = load_part(type_bytes(type), row.x + at * type_bytes(type),
                                   (int)smaller(row.length - at, lanes_of(type)));
        const uint64_t bits = mask_bits(unordered(type, x, x));
        if (bits)
            return (int)at + first_lane_in(type_bytes(type), bits) + 1;
    }
}

/* In a long row, scans pick the one stretch that is searched, besides the rest at the end. */
INLINE int place_of_least(int type, struct row row, const struct constants *constants) {
    const ptrdiff_t width = type_bytes(type);
    const int stretch = STRETCH_GROUPS * GROUP_BYTES / (int)width;
    const bool seeks_nan = type_is_float(type) && !constants->skips_nan;
    vector least = splat((int)width, greatest_bits(type));
    int best = -1;
    int at = 0;
    for (; row.length - at > stretch; at += stretch) {
        vector nans = {0};
        const vector low = scan_stretch(type, row.x + at * width, constants, &nans);
        if (seeks_nan && mask_bits(nans))
            return place_of_nan(type, row, at);
        if (mask_bits(below(type, low, least))) {
            least = least_lane(type, low);
            best = at;
        }
    }
    /* If nothing was under the greatest number, any stretch may hold the first of those. */
    int place = 0;
    for (int start = (int)larger(best, 0); start < row.length;) {
        const struct row part = {row.x + start * width, NULL,
                                 (int)smaller(row.length - start, stretch)};
        struct search search = search_lanes(type, part, constants);
        if (seeks_nan && mask_bits(search.nans))
            return place_of_nan(type, row, start);
        choose_group(type, &search);
        const int found = choose_lane(type, &search, constants);
        if (found < part.length && (!place || mask_bits(below(type, search.least, least))))
            place = start + found + 1;
        start = place && start < at ? at : start + stretch;
    }
    return place;
}

typedef int search_function(struct row row, const struct constants *constants);

/* Each stage is a long chain of dependent instructions, so several rows take it side by side. */
INLINE void find_along(int type, search_function *search_any_row, struct block block,
                       const struct constants *given, char *planes, ptrdiff_t first) {
    enum { BATCH = 16, LONGEST_SEARCH_BYTES = 8192 }; /* whose groups a byte can number */
    const struct constants constants = *given;
    const ptrdiff_t width = type_bytes(type);
    const int place_width = type_bytes(tally_type(type));
    for (int done = 0; done < block.rows; done += BATCH) {
        const int rows = (int)smaller(block.rows - done, BATCH);
        struct search searches[BATCH];
        for (int i = 0; i < rows; i++) {
            struct row row = row_of(&block, width, done + i);
            row.length = row.length * width <= LONGEST_SEARCH_BYTES ? row.length : 0;
            searches[i] = search_lanes(type, row, &constants);
        }
        for (int i = 0; i < rows; i++)
            choose_group(type, &searches[i]);
        for (int i = 0; i < rows; i++) {
            const struct row row = row_of(&block, width, done + i);
            int place = choose_lane(type, &searches[i], &constants) + 1;
            if (place > searches[i].row.length ||
                (type_is_float(type) && mask_bits(searches[i].nans) && !constants.skips_nan))
                place = search_any_row(row, given);
            store_bits((int)width, planes + (first + done + i) * width,
                       place ? load_bits((int)width, row.x + (place - 1) * width) : UINT64_MAX);
            store_bits(place_width, planes + PLANE_BYTES + (first + done + i) * place_width,
                       (uint64_t)place);
        }
    }
}

/* With NaN skipped, a column of them leaves one as its least, and a place that means nothing. */
INLINE vector find_in_columns(int type, const struct block *group,
                              const struct constants *constants, ptrdiff_t at, int count,
                              char *planes, int first) {
    const int width = type_bytes(type);
    const vector skips = splat(1, -constants->skips_nan);
    const vector one = splat(width, 1);
    const char *x = group->x + at * width;
    char *values = planes + (first + at) * width;
    vector best = load_flipped(type, group->first_row ? values : x,
                               group->first_row ? ALL_LANES : count, constants);
    vector place = group->first_row ? (vector){0} : one;
    vector next = one;
    for (int row = 0; row < group->rows; row++, x += group->x_pitch) {
        const vector candidate = load_flipped(type, x, count, constants);
        vector better = below(type, candidate, best);
        if (type_is_float(type)) {
            const vector must_be_number = choose(skips, candidate, best);
            better =
                ~(at_most(type, best, candidate) | unordered(type, must_be_number, must_be_number));
        }
        best =
            type_is_float(type) ? choose(better, candidate, best) : lesser(type, candidate, best);
        place = choose_bytes(better, next, place);
        next = add(signed_type(width), next, one);
    }
    store(values, best ^ splat(width, constants->flip));
    update_tallies(TAKE_NEW_PLACES, type,
                   planes + PLANE_BYTES + (first + at) * type_bytes(tally_type(type)), place,
                   group->first_row);
    return ~(vector){0};
}

/* clang-format off */
#define EACH_TYPE(X, fold) X(fold, I8) X(fold, I16) X(fold, I32) X(fold, I64) X(fold, F32) X(fold, F64)
#define EACH_LEAST(X) EACH_TYPE(X, LEAST) X(LEAST_NUMBER, F32) X(LEAST_NUMBER, F64)
/* clang-format on */

#define DEFINE_LEAST(fold, type)                                                               \
    INLINE struct totals fold##_##type##_join(struct totals a, struct totals b) {              \
        return (struct totals){{least_of(fold, NADIR_##type, a.of[0], b.of[0])}};              \
    }                                                                                          \
    DEFINE_FOLD(fold##_##type, shape_of(fold, NADIR_##type), fold##_##type##_join, take_least, \
                fold, NADIR_##type)
EACH_LEAST(DEFINE_LEAST)

#define DEFINE_FIND(fold, type)                                                                  \
    OUTLINED int place_of_least_##type(struct row row, const struct constants *constants) {      \
        return place_of_least(NADIR_##type, row, constants);                                     \
    }                                                                                            \
    static bool fold##_##type##_along(                                                           \
        const struct block *block, const struct constants *constants, char *planes, int first) { \
        find_along(NADIR_##type, place_of_least_##type, *block, constants, planes, first);       \
        return false;                                                                            \
    }                                                                                            \
    DEFINE_GROUP_LOOP(fold##_##type, NADIR_##type, 8, false, find_in_columns, NADIR_##type)
EACH_TYPE(DEFINE_FIND, LEAST_AND_PLACE)

#define LIST_FOLD(fold, type) \
    [fold][NADIR_##type] = {fold##_##type##_along, fold##_##type##_across, NADIR_##type},
const struct fold extreme_folds[EXTREME_FOLD_COUNT][TYPE_COUNT] = {
    EACH_LEAST(LIST_FOLD) EACH_TYPE(LIST_FOLD, LEAST_AND_PLACE)};
