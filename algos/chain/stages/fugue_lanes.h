/* Fugue with FUGUE_COLUMNS columns, of a tile of headers or 64-byte messages. */
#ifndef NADIR_STAGES_FUGUE_LANES_H
#define NADIR_STAGES_FUGUE_LANES_H

#ifdef __CUDACC__
#include "algos/chain/stages/fugue_warp.h"
#else
#include "algos/chain/stages/fugue_sliced.h"
#endif

enum {
    FUGUE_MAX_WORDS = STAGE_SLOT_BYTES / 4 + 2, /* with the length */
    FUGUE_WORD_GROUP = 3, /* turns the ring of 36 full circle, so no register has to move */
};

LANE_FN void fugue_add(struct fugue_state *state, int at, fugue_column column) {
    fugue_set(state, at, fugue_xor(fugue_get(state, at), column));
}

/* ROR3, CMIX and SMIX. */
FUGUE_STEP_FN void fugue_step(struct fugue_state *state) {
    fugue_column top[4];
    fugue_rotate(state, 3);
    LANES_UNROLL
    for (int i = 0; i < 3; i++) {
        const fugue_column source = fugue_get(state, 4 + i);
        fugue_add(state, FUGUE_COLUMNS / 2 + i, source);
        top[i] = fugue_xor(fugue_get(state, i), source);
    }
    top[3] = fugue_get(state, 3);
    fugue_smix(state, top);
}

FUGUE_STEP_FN void fugue_absorb(struct fugue_state *state, const fugue_column *word) {
    fugue_add(state, fugue_heir(FUGUE_COLUMNS), fugue_get(state, 0));
    fugue_set(state, 0, *word);
    fugue_add(state, 8, *word);
    LANES_UNROLL
    for (int i = 0; i < fugue_steps(FUGUE_COLUMNS) - 1; i++)
        fugue_add(state, 1 + 3 * i, fugue_get(state, 24 + 3 * i));
    LANES_UNROLL
    for (int i = 0; i < fugue_steps(FUGUE_COLUMNS); i++)
        fugue_step(state);
}

LANE_FN void fugue_absorb_all(struct fugue_state *state, fugue_column *words, int count) {
    LANES_ROLLED
    for (int done = 0; done < count; done += FUGUE_WORD_GROUP) {
        LANES_UNROLL
        for (int i = 0; i < FUGUE_WORD_GROUP; i++)
            fugue_absorb(state, words + i);
#ifdef __CUDACC__ /* registers have no addresses */
        LANES_UNROLL
        for (int i = 0; i < FUGUE_MAX_WORDS - FUGUE_WORD_GROUP; i++)
            words[i] = words[i + FUGUE_WORD_GROUP];
#else
        words += FUGUE_WORD_GROUP;
#endif
    }
}

LANE_FN void fugue_spread_first_column(struct fugue_state *state, int step) {
    const fugue_column first = fugue_get(state, 0);
    LANES_UNROLL
    for (int i = 0; i < fugue_steps(FUGUE_COLUMNS); i++)
        fugue_add(state, fugue_final_target(FUGUE_COLUMNS, step, i), first);
}

FUGUE_STEP_FN void fugue_final_step(struct fugue_state *state, int step) {
    fugue_column top[4];
    fugue_spread_first_column(state, step);
    fugue_rotate(state, fugue_final_rotation(FUGUE_COLUMNS, step));
    LANES_UNROLL
    for (int i = 0; i < 4; i++)
        top[i] = fugue_get(state, i);
    fugue_smix(state, top);
}

/* `midstate` is the state before the nonce of a header, or before a message. */
LANE_FN void fugue_tile(struct tile *tile, const uint32_t *midstate) {
    const int steps = fugue_steps(FUGUE_COLUMNS);
    const int count = tile->of_headers ? 1 : STAGE_SLOT_BYTES / 4;
    const uint32_t bits = 8 * tile->bytes;
    struct fugue_state state;
    fugue_column words[FUGUE_MAX_WORDS];
    fugue_start(&state, midstate);
    fugue_load(tile, words);
    words[count] = fugue_splat(0);
    words[count + 1] = fugue_splat(bits << 24 | bits >> 8 << 16);
    fugue_absorb_all(&state, words, count + 2);

    const int group = steps == 4 ? 4 : 10;
    LANES_ROLLED
    for (int done = 0; done < fugue_blank_steps(FUGUE_COLUMNS); done += group)
        LANES_UNROLL
    for (int i = 0; i < group; i++)
        fugue_step(&state);
    LANES_ROLLED
    for (int round = 0; round < FUGUE_FINAL_ROUNDS; round++) {
        LANES_UNROLL
        for (int step = 0; step < steps; step++)
            fugue_final_step(&state, step);
    }
    fugue_spread_first_column(&state, 0);
    LANES_UNROLL
    for (int i = 0; i < 4 * steps; i++)
        words[i] = fugue_get(&state, fugue_digest_column(FUGUE_COLUMNS, i));
    fugue_store(tile, words, 4 * steps);
}

#endif
