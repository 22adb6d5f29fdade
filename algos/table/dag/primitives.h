/* Small steps that the CPU and the kernels share, on one lane. */
#ifndef NADIR_DAG_PRIMITIVES_H
#define NADIR_DAG_PRIMITIVES_H

#include "algos/hash/keccak.h"
#include "algos/table/dag/parameters.h"

#define FNV_PRIME 0x01000193U
#define FNV_OFFSET_BASIS 0x811c9dc5U

LANE_FN uint32_t fnv1(uint32_t hash, uint32_t data) { return (hash * FNV_PRIME) ^ data; }

LANE_FN uint32_t fnv1a(uint32_t hash, uint32_t data) { return (hash ^ data) * FNV_PRIME; }

/* Ethash compresses its mix four words to one. */
LANE_FN uint32_t fnv1_of_four(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return fnv1(fnv1(fnv1(a, b), c), d);
}

/* A modulus from 2 to 2^31, which is fixed for an epoch. */
struct modulus {
    uint32_t value;
    uint32_t reciprocal; /* 2^32 / value, rounded down */
};

static inline struct modulus modulus_of(uint32_t value) {
    const struct modulus modulus = {value, (uint32_t)((UINT64_C(1) << 32) / value)};
    return modulus;
}

/* x % modulus for every x: the estimated quotient is right or one too low. */
LANE_FN uint32_t reduce_modulo(uint32_t x, struct modulus modulus) {
#ifdef __CUDACC__
    const uint32_t quotient = __umulhi(x, modulus.reciprocal);
#else
    const uint32_t quotient = (uint32_t)((uint64_t)x * modulus.reciprocal >> 32);
#endif
    const uint32_t rest = x - quotient * modulus.value;
    const uint32_t less = rest - modulus.value;
    return less < rest ? less : rest;
}

enum {
    KECCAK_256_RATE_WORDS = 17,
    KECCAK_512_RATE_WORDS = 9,
    KECCAK_END_MARK = 0x01, /* the original padding, which is not SHA-3's */
};

/* Pads the state's first `words` 64-bit words, which are fewer than the rate. */
LANE_FN void keccak_pad(uint64_t state[KECCAK_WORDS], int words, int rate_words) {
    LANES_UNROLL
    for (int i = 0; i < KECCAK_WORDS; i++)
        if (i >= words)
            state[i] = i == words ? KECCAK_END_MARK : 0;
    state[rate_words - 1] ^= UINT64_C(1) << 63;
}

/* A hash's leading 64 bits, from its first two words as they lie in memory. */
LANE_FN uint64_t dag_score(uint32_t first, uint32_t second) {
    return (uint64_t)v32_swap_bytes(first) << 32 | v32_swap_bytes(second);
}

#endif
