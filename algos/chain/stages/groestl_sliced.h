/* Groestl with GROESTL_COLUMNS columns, of a tile of one-block messages in slices.
 *
 * ShiftBytes is only a choice of registers. The S-box is AES's last round, whose ShiftRows moves
 * the messages among the lanes; it does so alike in every slice, so it is not undone. */
#ifndef NADIR_STAGES_GROESTL_SLICED_H
#define NADIR_STAGES_GROESTL_SLICED_H

#include "algos/chain/stages/aes_slices.h"
#include "algos/hash/groestl.h"

enum {
    GROESTL_BYTES = GROESTL_ROWS * GROESTL_COLUMNS,
    GROESTL_ALL_COLUMNS = (1 << GROESTL_COLUMNS) - 1,
};

/* Row i is 2, 2, 3, 4, 5, 3, 5, 7 times rows i to i + 7. Of those, the rows with a factor's bit 0
 * and those with its bit 1 lie in the same pattern of five. */
LANE_FN void groestl_mix_bytes(v8 *out, const v8 in[GROESTL_ROWS]) {
    v8 pairs[GROESTL_ROWS];
    v8 fives[GROESTL_ROWS];
    LANES_UNROLL
    for (int i = 0; i < GROESTL_ROWS; i++)
        pairs[i] = in[i] ^ in[(i + 1) % 8];
    LANES_UNROLL
    for (int i = 0; i < GROESTL_ROWS; i++)
        fives[i] = aes_xor3(pairs[i], pairs[(i + 2) % 8], in[(i + 6) % 8]);
    LANES_UNROLL
    for (int i = 0; i < GROESTL_ROWS; i++)
        out[i] = aes_quadratic(pairs[(i + 3) % 8] ^ pairs[(i + 6) % 8], fives[(i + 7) % 8],
                               fives[(i + 4) % 8]);
}

/* Makes the columns whose bits are in `wanted`. Q's states are kept complemented. */
LANE_FN void groestl_round(v8 *restrict out, const v8 *restrict in, bool is_q, int round,
                           unsigned wanted) {
    /* MixBytes triples a key that is the same in every row, and 3 * 0x55 is 0xff. */
    const v8 key = aes_splat(AES_BIAS ^ (is_q ? 0x55 : 0));
    LANES_ROLLED
    for (; wanted; wanted &= wanted - 1) {
        const size_t column = (size_t)__builtin_ctz(wanted);
        v8 rows[GROESTL_ROWS];
        LANES_UNROLL
        for (int row = 0; row < GROESTL_ROWS; row++) {
            const size_t from =
                (column + groestl_shift(GROESTL_COLUMNS, is_q, row)) % GROESTL_COLUMNS;
            rows[row] = in[GROESTL_ROWS * from + row];
            if (row == groestl_constant_row(is_q))
                rows[row] ^= (uint8_t)(16 * from ^ round);
            rows[row] = aes_last_round(rows[row], key);
        }
        groestl_mix_bytes(out + GROESTL_ROWS * column, rows);
    }
}

LANE_OUTLINED_FN void groestl_round_p(v8 *out, const v8 *in, int round, unsigned wanted) {
    groestl_round(out, in, false, round, wanted);
}

LANE_OUTLINED_FN void groestl_round_q(v8 *out, const v8 *in, int round, unsigned wanted) {
    groestl_round(out, in, true, round, wanted);
}

/* The columns that a round of P reads to make those in `wanted`. */
LANE_FN unsigned groestl_sources(unsigned wanted) {
    unsigned sources = 0;
    LANES_UNROLL
    for (int row = 0; row < GROESTL_ROWS; row++)
        sources |= wanted << groestl_shift(GROESTL_COLUMNS, false, row);
    return (sources | sources >> GROESTL_COLUMNS) & GROESTL_ALL_COLUMNS;
}

/* `out` may be `in`. Only the columns in `wanted` come out right. */
LANE_FN void groestl_permute(v8 *out, const v8 *in, v8 *spare, bool is_q, unsigned wanted) {
    const int rounds = groestl_rounds(GROESTL_COLUMNS);
    LANES_ROLLED
    for (int round = 0; round < rounds; round += 2, in = out) {
        const unsigned columns = round + 2 < rounds ? GROESTL_ALL_COLUMNS : wanted;
        (is_q ? groestl_round_q : groestl_round_p)(spare, in, round, groestl_sources(columns));
        (is_q ? groestl_round_q : groestl_round_p)(out, spare, round + 1, columns);
    }
}

LANE_FN void groestl_tile(struct tile *tile) {
    enum { HALF = GROESTL_BYTES / 2, INITIAL_AT = GROESTL_BYTES - 2 };
    const uint8_t initial = groestl_initial_byte(GROESTL_COLUMNS, INITIAL_AT);
    v8 p[GROESTL_BYTES];
    v8 q[GROESTL_BYTES];
    v8 spare[GROESTL_BYTES];
    tile_load_slices(tile, p);
    LANES_ROLLED
    for (int i = 0; i < GROESTL_BYTES; i++) {
        if (i >= tile->bytes)
            p[i] = aes_splat(groestl_padding_byte(GROESTL_COLUMNS, tile->bytes, i));
        q[i] = ~p[i];
    }
    p[INITIAL_AT] ^= initial;
    groestl_permute(p, p, spare, false, GROESTL_ALL_COLUMNS);
    groestl_permute(q, q, spare, true, GROESTL_ALL_COLUMNS);
    LANES_ROLLED
    for (int i = 0; i < GROESTL_BYTES; i++)
        q[i] ^= ~p[i];
    q[INITIAL_AT] ^= initial;

    const unsigned digest_columns = GROESTL_ALL_COLUMNS >> GROESTL_COLUMNS / 2;
    const unsigned wanted = tile->is_last ? 1 << STAGE_SCORE_WORD / 2 : digest_columns;
    groestl_permute(p, q, spare, false, wanted << GROESTL_COLUMNS / 2);
    /* Four ShiftRows cancel, and each permutation leaves two. */
    const v8 shift_rows_twice = v8_pattern(0x0f060d040b020900, 0x070e050c030a0108);
    LANES_ROLLED
    for (int i = HALF; i < GROESTL_BYTES; i++)
        p[i] ^= v8_lookup(q[i], shift_rows_twice);
    tile_store_slices(tile, p + HALF, HALF);
}

#endif
