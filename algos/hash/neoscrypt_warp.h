/* The memory of algos/modules/neoscrypt.c on CUDA, for blocks of KIT_CUDA_BLOCK_THREADS. Salts are
 * in shared memory, a bank for each lane. Passwords differ only in the nonce, so a block has one.
 */
#ifndef NADIR_HASH_NEOSCRYPT_WARP_H
#define NADIR_HASH_NEOSCRYPT_WARP_H

#include "algos/hash/neoscrypt.h"
#include "algos/hash/warp_lines.h"

#define NEOSCRYPT_STREAMS 1

constexpr unsigned NEOSCRYPT_ROW_LINES = NEOSCRYPT_WORDS / WARP_LINE_WORDS;

/* A warp has no salts while it mixes. */
union neoscrypt_shared {
    uint32_t salt[NEOSCRYPT_WORDS][WARP_LANES];
    warp_line_exchange exchange;
};
static __shared__ neoscrypt_shared neoscrypt_warps[KIT_CUDA_BLOCK_THREADS / WARP_LANES];

/* Each word is x, and the nonce masked by y. The ring's start follows it again. */
static __shared__ uint2 neoscrypt_password[NEOSCRYPT_WORDS + 16];

struct neoscrypt_memory {
    warp_lines rows;
    uint32_t (*salt)[WARP_LANES];
    uint32_t nonce;
};

/* Every thread of the block calls this, before a barrier. */
LANE_FN void neoscrypt_fill_shared(const uint32_t header[HEADER_NONCE_OFFSET / 4]) {
    LANES_UNROLL
    for (unsigned i = 0; i < NEOSCRYPT_WORDS + 16; i++) {
        const unsigned word = i % NEOSCRYPT_WORDS % (HEADER_BYTES / 4);
        if (threadIdx.x == 0)
            neoscrypt_password[i] =
                word == HEADER_NONCE_OFFSET / 4 ? uint2{0, ~0U} : uint2{header[word], 0};
    }
}

LANE_FN neoscrypt_memory neoscrypt_open(void *scratch, const v32 password[NEOSCRYPT_WORDS]) {
    neoscrypt_shared &shared = neoscrypt_warps[threadIdx.x / WARP_LANES];
    return {warp_lines_in(scratch, NEOSCRYPT_CUDA_SCRATCH_BYTES, shared.exchange), shared.salt,
            password[HEADER_NONCE_OFFSET / 4]};
}

LANE_FN void neoscrypt_read_password(neoscrypt_memory memory, v32 at, v32 words[16]) {
    v32 aligned[17];
    LANES_UNROLL
    for (int i = 0; i < 17; i++) {
        const uint2 word = neoscrypt_password[at / 4 + i];
        aligned[i] = word.x | (word.y & memory.nonce);
    }
    LANES_UNROLL
    for (int i = 0; i < 16; i++)
        words[i] = __funnelshift_r(aligned[i], aligned[i + 1], 8 * at);
}

LANE_FN uint32_t &neoscrypt_salt_word(neoscrypt_memory memory, unsigned index) {
    return memory.salt[index % NEOSCRYPT_WORDS][warp_lane()];
}

LANE_FN void neoscrypt_set_salt(neoscrypt_memory memory, const v32 salt[NEOSCRYPT_WORDS]) {
    LANES_UNROLL
    for (int i = 0; i < NEOSCRYPT_WORDS; i++)
        neoscrypt_salt_word(memory, i) = salt[i];
}

LANE_FN void neoscrypt_read_salt(neoscrypt_memory memory, v32 at, v32 words[8]) {
    LANES_UNROLL
    for (int i = 0; i < 8; i++)
        words[i] = __funnelshift_r(neoscrypt_salt_word(memory, at / 4 + i),
                                   neoscrypt_salt_word(memory, at / 4 + i + 1), 8 * at);
}

LANE_FN void neoscrypt_xor_salt(neoscrypt_memory memory, v32 at, v32 words[8]) {
    LANES_UNROLL
    for (int i = 0; i < 9; i++)
        neoscrypt_salt_word(memory, at / 4 + i) ^=
            __funnelshift_l(i > 0 ? words[i - 1] : 0, i < 8 ? words[i] : 0, 8 * at);
    neoscrypt_read_salt(memory, at, words);
}

LANE_FN void neoscrypt_write_row(neoscrypt_memory memory, int, unsigned row,
                                 const v32 x[NEOSCRYPT_WORDS]) {
    __syncwarp(); /* the salts have been read */
    LANES_UNROLL
    for (unsigned line = 0; line < NEOSCRYPT_ROW_LINES; line++)
        warp_lines_write(memory.rows, row * NEOSCRYPT_ROW_LINES + line, x + line * WARP_LINE_WORDS);
}

LANE_FN void neoscrypt_xor_row(neoscrypt_memory memory, int, v32 row, v32 x[NEOSCRYPT_WORDS]) {
    v32 words[NEOSCRYPT_WORDS];
    warp_lines_read<NEOSCRYPT_ROW_LINES>(memory.rows, row * NEOSCRYPT_ROW_LINES, words);
    LANES_UNROLL
    for (int i = 0; i < NEOSCRYPT_WORDS; i++)
        x[i] ^= words[i];
}

#endif
