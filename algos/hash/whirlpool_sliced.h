/* The form of algos/chain/stages/whirlpool_stage.h for SIMD: a vector holds the same byte of many
 * messages, so shifting columns costs nothing, and without VBMI the S-box is five shuffles by its
 * mini-boxes. */
#ifndef NADIR_HASH_WHIRLPOOL_SLICED_H
#define NADIR_HASH_WHIRLPOOL_SLICED_H

#include "algos/hash/byte_maps.h"
#include "algos/hash/byte_slices.h"
#include "algos/hash/whirlpool.h"

#define WHIRLPOOL_EACH_PART _Pragma("GCC unroll 4")
enum { WHIRLPOOL_PARTS = WHIRLPOOL_BYTES };

struct whirlpool_block {
    v8 part[WHIRLPOOL_PARTS];
};

LANE_FN void whirlpool_splat(struct whirlpool_block *out, const uint64_t *rows, int count) {
    WHIRLPOOL_EACH_PART
    for (int i = 0; i < 8 * count; i++)
        out->part[i] = byte_slices_splat(((const uint8_t *)rows)[i]);
}

#ifdef HAVE_BYTE_MAPS

LANE_FN v8 whirlpool_substitute(const struct whirlpool_tables *tables, v8 x) {
    return byte_map_lookup(x, tables->box);
}

enum { WHIRLPOOL_EXCESS = 0 };

/* The sum of terms[i] * 2^i. */
LANE_FN v8 whirlpool_weigh(const struct whirlpool_tables *tables, const v8 terms[4]) {
    v32 products[3];
    LANES_UNROLL
    for (int i = 0; i < 3; i++)
        products[i] = (v32)byte_map_linear(terms[i + 1], tables->doublings[i]);
    return (v8)v32_xor3(products[0], products[1], products[2]) ^ terms[0];
}

#else

LANE_FN v8 whirlpool_substitute(const struct whirlpool_tables *tables, v8 x) {
    const v8 e = (v8)v128_repeat(tables->e);
    const v8 e_inverse = (v8)v128_repeat(tables->e_inverse);
    const v8 high = v8_lookup(e, x >> 4);
    const v8 low = v8_lookup(e_inverse, x & 15);
    const v8 middle = v8_lookup((v8)v128_repeat(tables->r), high ^ low);
    return v8_lookup(e << 4, high ^ middle) | v8_lookup(e_inverse, low ^ middle);
}

/* 2x + y. On x86 a shuffle tests the high bit, but the wrong way round, so every result is off by
 * the same byte. WHIRLPOOL_EXCESS is what three steps leave. */
#ifdef LANES_NEON
enum { WHIRLPOOL_EXCESS = 0 };
LANE_FN v8 whirlpool_double_add(v8 x, v8 y) {
    return (x + x) ^ ((v8)(x > 127) & WHIRLPOOL_OVERFLOW) ^ y;
}
#else
enum { WHIRLPOOL_EXCESS = WHIRLPOOL_OVERFLOW << 2 ^ WHIRLPOOL_OVERFLOW << 1 ^ WHIRLPOOL_OVERFLOW };
LANE_FN v8 whirlpool_double_add(v8 x, v8 y) {
    const lanes_x86 overflow = (lanes_x86)byte_slices_splat(WHIRLPOOL_OVERFLOW);
    return (v8)v32_xor3((v32)(x + x), (v32)y, (v32)LANES_X86(shuffle_epi8)(overflow, (lanes_x86)x));
}
#endif

LANE_FN v8 whirlpool_weigh(const struct whirlpool_tables *tables, const v8 terms[4]) {
    (void)tables;
    const v8 high = whirlpool_double_add(terms[3], terms[2]);
    return whirlpool_double_add(whirlpool_double_add(high, terms[1]), terms[0]);
}

#endif

/* Column j of a row's product with the matrix, plus the key, from a term for each bit of the
 * factors. The factors' lowest bits are mostly set, so they start from `sums`, of the even and odd
 * columns. */
LANE_FN v8 whirlpool_mix(const struct whirlpool_tables *tables, const v8 row[8], const v8 sums[2],
                         int j, v8 key) {
#define BACK(d) row[(j - (d)) & 7]
    const enum whirlpool_version version = WHIRLPOOL_VERSION;
    const int is_2003 = version == WHIRLPOOL_2003;
    const v8 eights = is_2003 ? BACK(4) ^ BACK(7) : BACK(5) ^ BACK(6);
    const v8 fours = is_2003 ? BACK(2) ^ BACK(5) : BACK(4) ^ BACK(7);
    const v8 twos = is_2003 ? BACK(6) : BACK(2);
    const v8 ones = is_2003 ? BACK(0) ^ (sums[1 - j % 2] ^ WHIRLPOOL_EXCESS)
                            : BACK(5) ^ (sums[0] ^ sums[1] ^ WHIRLPOOL_EXCESS);
#undef BACK
    return whirlpool_weigh(tables, (const v8[]){ones ^ key, twos, fours, eights});
}

LANE_OUTLINED_FN void whirlpool_round(struct whirlpool_block *restrict out,
                                      const struct whirlpool_block *in,
                                      const struct whirlpool_block *key,
                                      const struct whirlpool_tables *tables) {
    LANES_ROLLED
    for (size_t i = 0; i < WHIRLPOOL_ROWS; i++) {
        v8 row[8];
        v8 sums[2] = {0};
        LANES_UNROLL
        for (size_t j = 0; j < 8; j++) {
            row[j] = whirlpool_substitute(tables, in->part[(i - j) % WHIRLPOOL_ROWS * 8 + j]);
            sums[j % 2] ^= row[j];
        }
        LANES_UNROLL
        for (int j = 0; j < 8; j++)
            out->part[8 * i + j] = whirlpool_mix(tables, row, sums, j, key->part[8 * i + j]);
    }
}

#endif
