/* The memory of algos/modules/neoscrypt.c on a CPU. Lanes read at places of their own, so each has
 * its own run of bytes, and words are transposed on their way. */
#ifndef NADIR_HASH_NEOSCRYPT_CPU_H
#define NADIR_HASH_NEOSCRYPT_CPU_H

#include "algos/hash/blake2s.h"
#include "algos/hash/neoscrypt.h"
#ifdef LANE_BYTES
#include "algos/hash/lanes128.h"
#endif

/* With 32 registers both cores run side by side, which fills pipes that take two cycles a step. */
#ifndef NEOSCRYPT_STREAMS
#if defined(LANES_AVX512) || defined(LANES_NEON)
#define NEOSCRYPT_STREAMS 2
#else
#define NEOSCRYPT_STREAMS 1
#endif
#endif

/* A ring is followed by a copy of its start, so that no read wraps. */
struct neoscrypt_rings {
    uint8_t password[NEOSCRYPT_BYTES + BLAKE2S_BLOCK_BYTES];
    uint8_t salt[NEOSCRYPT_KEY_BYTES + NEOSCRYPT_BYTES + 2 * NEOSCRYPT_KEY_BYTES];
    uint8_t to_a_whole_line[32];
};

struct neoscrypt_scratch {
    uint8_t rows[NEOSCRYPT_ROWS + 1][NEOSCRYPT_STREAMS][LANES32][NEOSCRYPT_BYTES];
    struct neoscrypt_rings rings[LANES32];
};
#define NEOSCRYPT_SCRATCH_BYTES sizeof(struct neoscrypt_scratch)

typedef struct neoscrypt_scratch *neoscrypt_memory;

/* Lane i is at base + i * stride + offsets[i] * scale. */
LANE_FN void neoscrypt_find(uint8_t *places[LANES32], uint8_t *base, size_t stride, v32 offsets,
                            size_t scale) {
    uint32_t each[LANES32];
    v32_store(each, offsets);
    LANES_UNROLL
    for (size_t i = 0; i < LANES32; i++)
        places[i] = base + i * stride + each[i] * scale;
}

/* `count` is a multiple of 4. */
LANE_FN void neoscrypt_gather(uint8_t *const places[LANES32], v32 *words, size_t count) {
#ifdef LANE_BYTES
    LANES_ROLLED
    for (size_t i = 0; i < count; i += 4) {
        v32 quads[4];
        LANES_UNROLL
        for (int j = 0; j < 4; j++)
            quads[j] = v128_gather(places + j, 4, 4 * i);
        v128_transpose32(words + i, quads);
    }
#else
    memcpy(words, places[0], 4 * count);
#endif
}

LANE_FN void neoscrypt_scatter(uint8_t *const places[LANES32], const v32 *words, size_t count) {
#ifdef LANE_BYTES
    LANES_ROLLED
    for (size_t i = 0; i < count; i += 4) {
        v32 quads[4];
        v128_transpose32(quads, words + i);
        LANES_UNROLL
        for (int j = 0; j < 4; j++)
            v128_scatter(places + j, 4, 4 * i, quads[j]);
    }
#else
    memcpy(places[0], words, 4 * count);
#endif
}

/* These two count bytes from the start of struct neoscrypt_rings. */
LANE_OUTLINED_FN void neoscrypt_get(neoscrypt_memory memory, v32 at, v32 *words, size_t count) {
    uint8_t *places[LANES32];
    neoscrypt_find(places, (uint8_t *)memory->rings, sizeof memory->rings[0], at, 1);
    neoscrypt_gather(places, words, count);
}

LANE_OUTLINED_FN void neoscrypt_put(neoscrypt_memory memory, v32 at, const v32 *words,
                                    size_t count) {
    uint8_t *places[LANES32];
    neoscrypt_find(places, (uint8_t *)memory->rings, sizeof memory->rings[0], at, 1);
    neoscrypt_scatter(places, words, count);
}

enum { NEOSCRYPT_SALT_START = offsetof(struct neoscrypt_rings, salt) + NEOSCRYPT_KEY_BYTES };

LANE_FN neoscrypt_memory neoscrypt_open(void *scratch, const v32 password[NEOSCRYPT_WORDS]) {
    neoscrypt_put(scratch, v32_splat(0), password, NEOSCRYPT_WORDS);
    neoscrypt_put(scratch, v32_splat(NEOSCRYPT_BYTES), password, 16);
    return scratch;
}

LANE_FN void neoscrypt_read_password(neoscrypt_memory memory, v32 at, v32 words[16]) {
    neoscrypt_get(memory, at, words, 16);
}

LANE_FN void neoscrypt_set_salt(neoscrypt_memory memory, const v32 salt[NEOSCRYPT_WORDS]) {
    neoscrypt_put(memory, v32_splat(NEOSCRYPT_SALT_START), salt, NEOSCRYPT_WORDS);
    neoscrypt_put(memory, v32_splat(NEOSCRYPT_SALT_START + NEOSCRYPT_BYTES), salt, 8);
}

LANE_FN void neoscrypt_read_salt(neoscrypt_memory memory, v32 at, v32 words[8]) {
    neoscrypt_get(memory, at + (uint32_t)NEOSCRYPT_SALT_START, words, 8);
}

LANE_FN void neoscrypt_xor_salt(neoscrypt_memory memory, v32 at, v32 words[8]) {
    v32 old[8];
    neoscrypt_read_salt(memory, at, old);
    LANES_UNROLL
    for (int i = 0; i < 8; i++)
        words[i] ^= old[i];
    /* Near either end they go again to the other end, a ring's length away. */
    const uint32_t ring = NEOSCRYPT_BYTES;
    const uint32_t key = NEOSCRYPT_KEY_BYTES;
    const v32 twin = at + ((at - key) & ring) - ((at + key) & ring);
    neoscrypt_put(memory, at + (uint32_t)NEOSCRYPT_SALT_START, words, 8);
    neoscrypt_put(memory, twin + (uint32_t)NEOSCRYPT_SALT_START, words, 8);
}

LANE_OUTLINED_FN void neoscrypt_write_row(neoscrypt_memory memory, int stream, unsigned row,
                                          const v32 x[NEOSCRYPT_WORDS]) {
    uint8_t *places[LANES32];
    neoscrypt_find(places, (uint8_t *)memory->rows[row][stream], NEOSCRYPT_BYTES, v32_splat(0), 0);
    neoscrypt_scatter(places, x, NEOSCRYPT_WORDS);
}

LANE_OUTLINED_FN void neoscrypt_xor_row(neoscrypt_memory memory, int stream, v32 row,
                                        v32 x[NEOSCRYPT_WORDS]) {
    uint8_t *places[LANES32];
    neoscrypt_find(places, (uint8_t *)memory->rows + stream * sizeof memory->rows[0][0],
                   NEOSCRYPT_BYTES, row, sizeof memory->rows[0]);
    v32 words[NEOSCRYPT_WORDS];
    neoscrypt_gather(places, words, NEOSCRYPT_WORDS);
    LANES_UNROLL
    for (int i = 0; i < NEOSCRYPT_WORDS; i++)
        x[i] ^= words[i];
}

#endif
