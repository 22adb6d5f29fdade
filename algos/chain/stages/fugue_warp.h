/* The form of fugue_lanes.h for CUDA: a column is a register, and the table is that of M. */
#ifndef NADIR_STAGES_FUGUE_WARP_H
#define NADIR_STAGES_FUGUE_WARP_H

#include "algos/chain/tile.h"
#include "algos/hash/aes_warp.h"
#include "algos/hash/fugue.h"

#define FUGUE_STEP_FN LANE_FN

typedef uint32_t fugue_column;

struct fugue_state {
    fugue_column at[FUGUE_COLUMNS];
};

LANE_FN fugue_column fugue_splat(uint32_t word) { return word; }

LANE_FN fugue_column fugue_xor(fugue_column a, fugue_column b) { return a ^ b; }

LANE_FN fugue_column fugue_get(const struct fugue_state *state, int at) { return state->at[at]; }

LANE_FN void fugue_set(struct fugue_state *state, int at, fugue_column column) {
    state->at[at] = column;
}

LANE_FN void fugue_start(struct fugue_state *state, const uint32_t *midstate) {
    LANES_UNROLL
    for (int i = 0; i < FUGUE_COLUMNS; i++)
        state->at[i] = midstate[i];
}

LANE_FN void fugue_rotate(struct fugue_state *state, int by) {
    const struct fugue_state before = *state;
    LANES_UNROLL
    for (int i = 0; i < FUGUE_COLUMNS; i++)
        state->at[(i + by) % FUGUE_COLUMNS] = before.at[i];
}

/* Sets the first four columns to SMIX of `top`. Rows i and i + 2 of columns j and j + 2 come from
 * only two columns, so one byte permute rotates two entries and gathers their bytes as well. */
LANE_FN void fugue_smix(struct fugue_state *state, const fugue_column top[4]) {
    uint32_t entries[4][4];
    uint32_t sums[4];
    LANES_UNROLL
    for (int row = 0; row < 4; row++) {
        uint32_t *entry = entries[row];
        LANES_UNROLL
        for (int column = 0; column < 4; column++)
            entry[column] = aes_lookup(top[column], row);
        sums[row] = entry[(row + 1) % 4] ^ entry[(row + 2) % 4] ^ entry[(row + 3) % 4];
    }
    LANES_UNROLL
    for (int j = 0; j < 2; j++) {
        uint32_t corners[2]; /* at (i, j), (i + 2, j + 2), (i, j + 2) and (i + 2, j) */
        LANES_UNROLL
        for (int i = 0; i < 2; i++) {
            corners[i] = aes_pick(sums[i], sums[i + 2], j, j + 6, j + 2, j + 4);
            LANES_UNROLL
            for (int row = 0; row < 4; row++) {
                const int b = (i + 4 - row) % 4;
                corners[i] ^= aes_pick(entries[row][i + j], entries[row][(i + j + 2) % 4], b, b ^ 2,
                                       b + 4, (b ^ 2) + 4);
            }
        }
        state->at[j] = aes_pick(corners[0], corners[1], 0, 4, 3, 7);
        state->at[j + 2] = aes_pick(corners[0], corners[1], 2, 6, 1, 5);
    }
}

/* The message's words, or only the nonce of a header. */
LANE_FN void fugue_load(const struct tile *tile, fugue_column *words) {
    if (tile->of_headers)
        words[0] = tile_word(tile, 0, STAGE_NONCE_WORD);
    else
        tile_load32(tile, 0, words, STAGE_SLOT_BYTES / 4);
}

LANE_FN void fugue_store(struct tile *tile, const fugue_column *digest, int count) {
    tile_store32(tile, 0, digest, count);
}

#endif
