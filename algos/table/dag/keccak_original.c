#include "algos/table/dag/keccak_original.h"

#include "algos/table/dag/primitives.h"

LANE_OUTLINED_FN void permute(uint64_t state[KECCAK_WORDS]) { keccak_f1600(state); }

LANE_FN void sponge(const void *message, size_t bytes, int rate_words, void *digest) {
    uint64_t state[KECCAK_WORDS] = {0};
    memcpy(state, message, bytes);
    keccak_pad(state, (int)(bytes / sizeof *state), rate_words);
    permute(state);
    memcpy(digest, state, (size_t)(KECCAK_WORDS - rate_words) / 2 * sizeof *state);
}

void keccak_256(const void *message, size_t bytes, void *digest) {
    sponge(message, bytes, KECCAK_256_RATE_WORDS, digest);
}

void keccak_512(const void *message, size_t bytes, void *digest) {
    sponge(message, bytes, KECCAK_512_RATE_WORDS, digest);
}
