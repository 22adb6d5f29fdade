/* A tile of LANE_BYTES messages in slices: slice i is a register with byte i of every message. */
#ifndef NADIR_STAGES_AES_SLICES_H
#define NADIR_STAGES_AES_SLICES_H

#include "algos/chain/tile.h"
#include "algos/hash/aes_simd.h"

enum { SLICES_GROUP = 16 };

LANE_FN v8 slices_zip(v8 a, v8 b, int high) {
#ifdef LANES_NEON
    return high ? vzip2q_u8(a, b) : vzip1q_u8(a, b);
#else
    return (v8)(high ? LANES_X86(unpackhi_epi8)((lanes_x86)a, (lanes_x86)b)
                     : LANES_X86(unpacklo_epi8)((lanes_x86)a, (lanes_x86)b));
#endif
}

/* Two perfect shuffles of each group's 16 by 16 bytes; four of them transpose it. */
LANE_OUTLINED_FN void slices_shuffle_twice(v8 *restrict out, const v8 *restrict in) {
    LANES_UNROLL
    for (int i = 0; i < SLICES_GROUP; i++) {
        const v8 *rows = in + i / 4;
        out[i] = slices_zip(slices_zip(rows[0], rows[8], i / 2 % 2),
                            slices_zip(rows[4], rows[12], i / 2 % 2), i % 2);
    }
}

LANE_FN void slices_transpose(v8 *out, const v8 *in) {
    v8 halfway[SLICES_GROUP];
    slices_shuffle_twice(halfway, in);
    slices_shuffle_twice(out, halfway);
}

LANE_FN void tile_load_nonce_slices(const struct tile *tile, v8 slices[4]) {
    v8 addend = (v8)(v32_count_from(0) * 0x04040404 + 0x03020100);
    LANES_UNROLL
    for (int i = 0; i < 4; i++) {
        slices[i] = addend + (uint8_t)(tile->first_nonce >> 8 * i);
        addend = (v8)(slices[i] < addend) & 1;
    }
}

/* Fills tile->bytes slices. */
LANE_FN void tile_load_slices(const struct tile *tile, v8 *slices) {
    if (tile->of_headers) {
        LANES_ROLLED
        for (int i = 0; i < 4 * STAGE_NONCE_WORD; i++)
            *slices++ = aes_splat(((const uint8_t *)tile->job->header)[i]);
        tile_load_nonce_slices(tile, slices);
        return;
    }
    LANES_ROLLED
    for (int at = 0; at < tile->bytes; at += SLICES_GROUP) {
        v8 rows[SLICES_GROUP];
        LANES_ROLLED
        for (int i = 0; i < SLICES_GROUP; i++)
            rows[i] = (v8)v128_gather(tile->slots + i, SLICES_GROUP, at);
        slices_transpose(slices + at, rows);
    }
}

/* At a chain's end, this reads only the 16 slices around the score. */
LANE_FN void tile_store_slices(struct tile *tile, const v8 *slices, int count) {
    LANES_ROLLED
    for (int at = 0; at < count; at += SLICES_GROUP) {
        if (tile->is_last && at != 4 * STAGE_SCORE_WORD / SLICES_GROUP * SLICES_GROUP)
            continue;
        v8 rows[SLICES_GROUP];
        slices_transpose(rows, slices + at);
        LANES_ROLLED
        for (int i = 0; i < SLICES_GROUP; i++)
            v128_scatter(tile->slots + i, SLICES_GROUP, at, (v32)rows[i]);
    }
}

#endif
