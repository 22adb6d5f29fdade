/* The form of fugue_lanes.h for the CPU: a column is four slices, and the ring turns by a pointer.
 */
#ifndef NADIR_STAGES_FUGUE_SLICED_H
#define NADIR_STAGES_FUGUE_SLICED_H

#include "algos/chain/stages/aes_slices.h"
#include "algos/hash/fugue.h"

#define FUGUE_STEP_FN LANE_OUTLINED_FN

typedef struct {
    v8 row[4];
} fugue_column;

struct fugue_state {
    fugue_column store[FUGUE_COLUMNS];
    fugue_column *ring[2 * FUGUE_COLUMNS]; /* the store, twice round */
    fugue_column **at;
};

LANE_FN fugue_column fugue_splat(uint32_t word) {
    const v8 bytes = (v8)v32_splat(word);
    fugue_column column;
    LANES_UNROLL
    for (int i = 0; i < 4; i++)
        column.row[i] = v8_lookup(bytes, aes_splat(i));
    return column;
}

LANE_FN fugue_column fugue_xor(fugue_column a, fugue_column b) {
    LANES_UNROLL
    for (int i = 0; i < 4; i++)
        a.row[i] ^= b.row[i];
    return a;
}

LANE_FN fugue_column fugue_get(const struct fugue_state *state, int at) {
    fugue_column column;
    LANES_UNROLL
    for (int i = 0; i < 4; i++)
        column.row[i] = state->at[at]->row[i];
    return column;
}

LANE_FN void fugue_set(struct fugue_state *state, int at, fugue_column column) {
    fugue_column *place = state->at[at];
    LANES_UNROLL
    for (int i = 0; i < 4; i++)
        place->row[i] = column.row[i];
}

LANE_FN void fugue_start(struct fugue_state *state, const uint32_t *midstate) {
    state->at = state->ring;
    LANES_ROLLED
    for (int i = 0; i < FUGUE_COLUMNS; i++) {
        state->ring[i] = state->ring[FUGUE_COLUMNS + i] = &state->store[i];
        fugue_set(state, i, fugue_splat(midstate[i]));
    }
}

LANE_FN void fugue_rotate(struct fugue_state *state, int by) {
    state->at += state->at - state->ring < by ? FUGUE_COLUMNS - by : -by;
}

/* Sets the first four columns to SMIX of `top`. Row i of column j is 1, 4, 7, 1 times rows i to
 * i + 3 of column i + j, plus 1, 1, 7 or 4 times row i's sum off the diagonal. */
LANE_FN void fugue_smix(struct fugue_state *state, const fugue_column top[4]) {
    /* The sums also cancel aes_quadratic's bias: these are that bias, and a quarter of it. */
    const uint8_t bias = AES_BIAS ? 0x2d : 0;
    const uint8_t quarter_bias = AES_BIAS ? 0xc0 : 0;
    fugue_column *const out[4] = {state->at[0], state->at[1], state->at[2], state->at[3]};
    v8 s[4][4];
    v8 sums[4];
    LANES_UNROLL
    for (int i = 0; i < 4; i++) {
        LANES_UNROLL
        for (int column = 0; column < 4; column++)
            s[column][i] = aes_sub_bytes(top[column].row[i]);
        sums[i] = aes_xor3(s[(i + 1) % 4][i], s[(i + 2) % 4][i], s[(i + 3) % 4][i]);
    }
    LANES_UNROLL
    for (int column = 0; column < 4; column++) {
        const v8 *rows = s[column];
        LANES_UNROLL
        for (int i = 0; i < 4; i++) {
            const int j = (column + 4 - i) % 4;
            const v8 far = rows[(i + 2) % 4];
            const v8 fours = rows[(i + 1) % 4] ^ far;
            const v8 ones = aes_xor3(rows[(i + 3) % 4], rows[i], far);
            out[j]->row[i] =
                j < 2    ? aes_quadratic(fours, far, ones ^ (sums[i] ^ bias))
                : j == 2 ? aes_quadratic(fours ^ sums[i], far ^ sums[i], ones ^ (sums[i] ^ bias))
                         : aes_quadratic(fours ^ (sums[i] ^ quarter_bias), far, ones);
        }
    }
}

/* The message's words, or only the nonce of a header. */
LANE_FN void fugue_load(const struct tile *tile, fugue_column *words) {
    if (tile->of_headers)
        tile_load_nonce_slices(tile, (v8 *)words);
    else
        tile_load_slices(tile, (v8 *)words);
}

LANE_FN void fugue_store(struct tile *tile, const fugue_column *digest, int count) {
    tile_store_slices(tile, (const v8 *)digest, 4 * count);
}

#endif
