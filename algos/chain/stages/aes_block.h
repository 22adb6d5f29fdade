/* One AES state for each message of a tile. On CUDA its parts are the four columns. On the CPU they
 * are AES_STREAMS registers, a message to each group, so that one's latency hides behind the rest.
 */
#ifndef NADIR_STAGES_AES_BLOCK_H
#define NADIR_STAGES_AES_BLOCK_H

#include "algos/chain/tile.h"
#ifdef __CUDACC__
#include "algos/hash/aes_warp.h"
#define AES_PARTS 4
#else
#include "algos/hash/aes_simd.h"
#define AES_PARTS AES_STREAMS
#endif

struct aes_block {
    v32 part[AES_PARTS];
};

LANE_FN struct aes_block aes_block_of(uint32_t w0, uint32_t w1, uint32_t w2, uint32_t w3) {
#ifdef __CUDACC__
    return {{w0, w1, w2, w3}};
#else
    struct aes_block block;
    LANES_UNROLL
    for (int i = 0; i < AES_PARTS; i++)
        block.part[i] = v128_splat(w0, w1, w2, w3);
    return block;
#endif
}

LANE_FN struct aes_block aes_block_splat(struct aes_words words) {
    return aes_block_of(words.word[0], words.word[1], words.word[2], words.word[3]);
}

LANE_FN struct aes_block aes_block_xor(struct aes_block a, struct aes_block b) {
    LANES_UNROLL
    for (int i = 0; i < AES_PARTS; i++)
        a.part[i] ^= b.part[i];
    return a;
}

LANE_FN struct aes_block aes_block_round(struct aes_block x, struct aes_block key) {
    LANES_UNROLL
    for (int i = 0; i < AES_PARTS; i++) {
#ifdef __CUDACC__
        key.part[i] ^= aes_lookup(x.part[i], 0);
        LANES_UNROLL
        for (int row = 1; row < 4; row++)
            key.part[i] ^= v32_rotl(aes_lookup(x.part[(i + row) % 4], row), 8 * row);
#else
        key.part[i] = aes_round(x.part[i], key.part[i]);
#endif
    }
    return key;
}

/* A round for use in pairs, with the turned table on CUDA, where it takes a third of the rotations.
 * There, odd lanes' results have their halves exchanged, which the second round undoes. */
LANE_FN struct aes_block aes_block_turning_round(struct aes_block x, struct aes_block key) {
#ifdef __CUDACC__
    LANES_UNROLL
    for (int i = 0; i < AES_PARTS; i++) {
        uint32_t entries[4];
        LANES_UNROLL
        for (int step = 0; step < AES_PARTS; step++)
            entries[step] = aes_turned_lookup(x.part[(i + step) % 4], step);
        key.part[i] ^= entries[0] ^ entries[2] ^ v32_rotl(entries[1] ^ entries[3], 8);
    }
    return key;
#else
    return aes_block_round(x, key);
#endif
}

/* A key for the first round of such a pair, with `word` in column 0. */
LANE_FN struct aes_block aes_block_turned_key(uint32_t word) {
#ifdef __CUDACC__
    return aes_block_of(aes_turn() ? 0 : word, 0, aes_turn() ? word : 0, 0);
#else
    return aes_block_of(word, 0, 0, 0);
#endif
}

/* Columns 1 to 3 of a, then column 0 of b. */
LANE_FN struct aes_block aes_block_straddle(struct aes_block a, struct aes_block b) {
    LANES_UNROLL
    for (int i = 0; i < AES_PARTS; i++) {
#if defined(__CUDACC__)
        a.part[i] = i < 3 ? a.part[i + 1] : b.part[0];
#elif defined(LANES_NEON)
        a.part[i] = vextq_u32(a.part[i], b.part[i], 1);
#else
        a.part[i] = (v32)LANES_X86(alignr_epi8)((lanes_x86)b.part[i], (lanes_x86)a.part[i], 4);
#endif
    }
    return a;
}

/* Fills tile->bytes / 16 blocks. */
LANE_FN void tile_load_blocks(const struct tile *tile, struct aes_block *blocks) {
    LANES_UNROLL
    for (int part = 0; part < AES_PARTS; part++) {
        v32 parts[TILE_HEADER_BYTES / 16];
#ifndef __CUDACC__
        tile_load128(tile, part * LANES128, parts, tile->bytes / 16);
#endif
        LANES_UNROLL
        for (int i = 0; i < TILE_HEADER_BYTES / 16; i++) {
            if (i >= tile->bytes / 16)
                continue;
#ifdef __CUDACC__
            parts[i] = tile_word(tile, 0, 4 * i + part);
#endif
            blocks[i].part[part] = parts[i];
        }
    }
}

LANE_FN void tile_store_blocks(struct tile *tile, const struct aes_block blocks[4]) {
    LANES_UNROLL
    for (int part = 0; part < AES_PARTS; part++) {
        const v32 parts[4] = {blocks[0].part[part], blocks[1].part[part], blocks[2].part[part],
                              blocks[3].part[part]};
#ifdef __CUDACC__
        LANES_UNROLL
        for (int i = 0; i < 4; i++)
            tile_set_word(tile, 0, 4 * i + part, parts[i]);
#else
        tile_store128(tile, part * LANES128, parts, 4);
#endif
    }
}

#endif
