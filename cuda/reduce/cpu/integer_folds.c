/* Sums and products of integers, in lanes as narrow as MOST_IN_TOTAL terms allow. Products of
 * 16-bit lanes are for widened bytes only. */
#include "../combine.h"
#include "loops.h"

CONSTANT_FN int total_type_of(int type) { return type_bytes(type) <= 2 ? NADIR_I32 : NADIR_I64; }

CONSTANT_FN bool is_split(int term) {
    return term == SPLIT_SUM_OF_VALUES || term == SPLIT_SUM_OF_PRODUCTS;
}

INLINE struct totals add_terms(int term, int type, struct totals totals, struct source source) {
    const int total_type = total_type_of(type);
    vector x = load_as(type, total_type, source.x, source.count);
    if (term == WRAPPED_PRODUCT) {
        totals.of[0] *= x;
        return totals;
    }
    if (term == SUM_OF_PRODUCTS || term == SPLIT_SUM_OF_PRODUCTS) {
        const vector y =
            load_as(type == NADIR_I16 ? NADIR_U16 : type, total_type, source.y, source.count);
        x = type == NADIR_I16       ? add_product_pairs(x, y)
            : type_bytes(type) == 4 ? multiply_words(type, x, y)
                                    : x * y;
    }
    totals.of[0] = add(total_type, totals.of[0], x);
    if (is_split(term))
        totals.of[1] += (x ^ source.constants->flip) >> 32;
    return totals;
}

INLINE struct totals multiply_totals(struct totals a, struct totals b) {
    a.of[0] *= b.of[0];
    return a;
}

CONSTANT_FN struct shape shape_of(int term, int type) {
    return (struct shape){type_bytes(type), total_type_of(type), 1 + is_split(term),
                          .identity = term == WRAPPED_PRODUCT,
                          .zeros_are_harmless = term <= SUM_OF_PRODUCTS};
}

/* The even or the odd bytes in 16-bit lanes, less the zero point. `flip` makes them unsigned. */
INLINE vector centred_bytes(vector bytes, bool odd, uint64_t flip, int zero_point) {
    const v16 pairs = (v16)(bytes ^ splat(1, flip));
    return (vector)((odd ? pairs >> 8 : pairs & 0xff) - (uint16_t)(zero_point + flip));
}

/* Along a row, neighbours may share a lane, so whole vectors of narrow elements are taken. */
INLINE struct totals add_neighbours(int term, int type, struct totals totals,
                                    struct source source) {
    const struct constants *constants = source.constants;
    const vector used = lanes_in(type, source.count);
    const vector x = load_for(type, type, source.x, source.count);
    vector sums;
    if (term == SUM_OF_VALUES && type == NADIR_U8) {
        sums = add_bytes(x);
    } else if (term == SUM_OF_VALUES && type == NADIR_I8) {
        sums = subtract(NADIR_I32, add_bytes(x ^ splat(1, 0x80)), splat(8, 8 << 7));
    } else if (term == SUM_OF_VALUES) {
        sums = type == NADIR_I16 ? add_product_pairs(x, splat(2, 1))
                                 : (vector)(((v32)x & 0xffff) + ((v32)x >> 16));
    } else if (type == NADIR_I16) {
        sums = add_product_pairs(x, load_for(type, type, source.y, source.count));
    } else {
        const vector y = choose_bytes(used, load_for(type, type, source.y, source.count),
                                      splat(1, (uint64_t)constants->zero_point[IN_Y]));
        sums = (vector){0};
        LANES_UNROLL
        for (int odd = 0; odd < 2; odd++)
            sums = add(NADIR_I32, sums,
                       add_product_pairs(
                           centred_bytes(x, odd, constants->flip, constants->zero_point[IN_X]),
                           centred_bytes(source.count == ALL_LANES ? load(source.y) : y, odd,
                                         constants->y_flip, constants->zero_point[IN_Y])));
    }
    totals.of[0] = add(NADIR_I32, totals.of[0], sums);
    return totals;
}

CONSTANT_FN struct shape shape_of_neighbours(int type) {
    return (struct shape){type_bytes(type), NADIR_I32, 1, .step = lanes_of(type),
                          .zeros_are_harmless = true};
}

/* No instruction set multiplies vectors into 128 bits. */
INLINE void add_exact_products(bool along, struct block block, bool is_signed, char *planes) {
    for (int number = 0; number < block.rows; number++) {
        const struct row row = row_of(&block, 8, number);
        const int totals = along ? 1 : row.length;
        for (int column = 0; column < totals; column++) {
            uint64_t *words = (uint64_t *)planes + (along ? number : column);
            const ptrdiff_t pitch = PLANE_BYTES / 8;
            struct state total = along || block.first_row + number == 0
                                     ? state_of(0, 0, 0)
                                     : state_of(words[0], words[pitch], words[2 * pitch]);
            for (int i = column; i < (along ? row.length : column + 1); i++)
                total = add_exact(total, exact_product(is_signed, ((const uint64_t *)row.x)[i],
                                                       ((const uint64_t *)row.y)[i]));
            for (int word = 0; word < 3; word++)
                words[word * pitch] = total.word[word];
        }
    }
}

#define DEFINE_EXACT(direction, along)                                                           \
    static bool EXACT_SUM_OF_PRODUCTS_I64_##direction(                                           \
        const struct block *block, const struct constants *constants, char *planes, int first) { \
        add_exact_products(along, *block, constants->flip, planes + (ptrdiff_t)first * 8);       \
        return false;                                                                            \
    }
DEFINE_EXACT(along, true)
DEFINE_EXACT(across, false)

/* clang-format off */
#define EACH_NARROW_SUM(X)                                                              \
    X(SUM_OF_VALUES, I8) X(SUM_OF_VALUES, U8) X(SUM_OF_VALUES, I16) X(SUM_OF_VALUES, U16) \
    X(SUM_OF_PRODUCTS, I16)
#define EACH_WIDE_SUM(X)                                                                \
    X(SUM_OF_VALUES, I32) X(SUM_OF_VALUES, U32) X(SUM_OF_VALUES, I64)                   \
    X(SUM_OF_PRODUCTS, I32) X(SUM_OF_PRODUCTS, U32) X(SUM_OF_PRODUCTS, I64)             \
    X(SPLIT_SUM_OF_VALUES, I64) X(SPLIT_SUM_OF_PRODUCTS, I32) X(SPLIT_SUM_OF_PRODUCTS, U32)
/* clang-format on */

#define DEFINE_ALONG_NEIGHBOURS(term, type)                                   \
    DEFINE_ABSORB(term##_##type##_in_row, add_neighbours, term, NADIR_##type) \
    DEFINE_LOOP(term##_##type, along, shape_of_neighbours(NADIR_##type),      \
                term##_##type##_in_row_absorb, add_I32)
#define DEFINE_NARROW_SUM(term, type)                                                        \
    DEFINE_ALONG_NEIGHBOURS(term, type)                                                      \
    DEFINE_ABSORB(term##_##type, add_terms, term, NADIR_##type)                              \
    DEFINE_LOOP(term##_##type, across, shape_of(term, NADIR_##type), term##_##type##_absorb, \
                add_I32)
#define DEFINE_WIDE(term, type, join) \
    DEFINE_FOLD(term##_##type, shape_of(term, NADIR_##type), join, add_terms, term, NADIR_##type)
#define DEFINE_WIDE_SUM(term, type) DEFINE_WIDE(term, type, add_I64)

EACH_NARROW_SUM(DEFINE_NARROW_SUM)
DEFINE_ALONG_NEIGHBOURS(SUM_OF_PRODUCTS, I8)
EACH_WIDE_SUM(DEFINE_WIDE_SUM)
DEFINE_WIDE(WRAPPED_PRODUCT, I64, multiply_totals)

#define LIST_FOLD(term, type, total) \
    [term][NADIR_##type] = {term##_##type##_along, term##_##type##_across, NADIR_##total},
#define LIST_NARROW(term, type) LIST_FOLD(term, type, I32)
#define LIST_WIDE(term, type) LIST_FOLD(term, type, I64)
const struct fold integer_folds[INTEGER_TERM_COUNT][TYPE_COUNT] = {
    [SUM_OF_PRODUCTS][NADIR_I8] = {SUM_OF_PRODUCTS_I8_along, NULL, NADIR_I32},
    EACH_NARROW_SUM(LIST_NARROW) EACH_WIDE_SUM(LIST_WIDE) LIST_WIDE(WRAPPED_PRODUCT, I64)
        LIST_WIDE(EXACT_SUM_OF_PRODUCTS, I64)};
