/* SHAvite-3-512 of a tile of one-block messages. */
#ifndef NADIR_STAGES_SHAVITE_LANES_H
#define NADIR_STAGES_SHAVITE_LANES_H

#include "algos/chain/stages/aes_block.h"
#include "algos/hash/shavite.h"

/* Makes key i of `round` from the eight keys before it. */
LANE_FN void shavite_expand(struct aes_block keys[SHAVITE_ROUND_KEYS], int i, int round, bool odd,
                            uint32_t bits) {
    const struct aes_block last = keys[(i + 7) % SHAVITE_ROUND_KEYS];
    if (!odd) {
        keys[i] =
            aes_block_xor(keys[i], aes_block_straddle(keys[(i + 6) % SHAVITE_ROUND_KEYS], last));
        return;
    }
    keys[i] = aes_block_round(aes_block_straddle(keys[i], keys[i]), last);
    LANES_UNROLL
    for (int j = 0; j < SHAVITE_COUNTER_USES; j++) {
        const struct shavite_counter_use *use = &SHAVITE_COUNTER_USE[j];
        if (use->key == i && use->round == round)
            keys[i] = aes_block_xor(keys[i], aes_block_splat(shavite_counter(use, bits)));
    }
}

/* Uses the keys of `round`, and leaves those of the next. */
LANE_FN void shavite_round(struct aes_block words[SHAVITE_WORDS],
                           struct aes_block keys[SHAVITE_ROUND_KEYS], int round, bool odd,
                           uint32_t bits) {
    struct aes_block mixed[2];
    LANES_UNROLL
    for (int i = 0; i < SHAVITE_ROUND_KEYS; i++) {
        const int half = i / 4;
        mixed[half] = i % 4 == 0 ? aes_block_xor(words[2 * half + 1], keys[i])
                                 : aes_block_round(mixed[half], keys[i]);
        if (i % 4 == 3)
            mixed[half] = aes_block_round(mixed[half], words[half + half]);
        shavite_expand(keys, i, round + 1, !odd, bits);
    }
    words[0] = words[3];
    words[2] = words[1];
    words[1] = mixed[0];
    words[3] = mixed[1];
}

LANE_FN void shavite512_tile(struct tile *tile) {
    const uint32_t bits = 8 * tile->bytes;
    struct aes_block keys[SHAVITE_ROUND_KEYS];
    struct aes_block words[SHAVITE_WORDS];
    keys[5] = aes_block_of(0, 0, 0, 0);
    keys[6] = aes_block_of(0, 0, 0, bits << 16);
    keys[7] = aes_block_of(0, 0, 0, SHAVITE_DIGEST_BITS << 16);
    keys[tile->bytes / 16] = aes_block_of(0x80, 0, 0, 0);
    tile_load_blocks(tile, keys);
    LANES_UNROLL
    for (int i = 0; i < SHAVITE_WORDS; i++)
        words[i] = aes_block_splat(SHAVITE_IV[i]);
    LANES_ROLLED
    for (int round = 0; round < SHAVITE_ROUNDS; round += 2) {
        shavite_round(words, keys, round, false, bits);
        shavite_round(words, keys, round + 1, true, bits);
    }
    LANES_UNROLL
    for (int i = 0; i < SHAVITE_WORDS; i++)
        words[i] = aes_block_xor(words[i], aes_block_splat(SHAVITE_IV[i]));
    tile_store_blocks(tile, words);
}

#endif
