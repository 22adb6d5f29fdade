// The walk that both builds a dataset item and mixes an Ethash: one word of the state picks a row
// of a table, and the row is folded into the state.
#pragma once

#include "algos/table/dag/read.cuh"

namespace nadir::dag {

// Sixty-four bytes in shared memory, where a thread hands its Keccak state to its group of lanes.
union Item {
    uint4 quarters[4];
    uint64_t keccak_words[DAG_ITEM_BYTES / 8];
};

__device__ __forceinline__ void store_digest(Item &item, const uint64_t state[KECCAK_WORDS]) {
#pragma unroll
    for (int i = 0; i < DAG_ITEM_BYTES / 8; i++)
        item.keccak_words[i] = state[i];
}

__device__ __forceinline__ void load_message(uint64_t state[KECCAK_WORDS], const Item &item) {
#pragma unroll
    for (int i = 0; i < DAG_ITEM_BYTES / 8; i++)
        state[i] = item.keccak_words[i];
}

__device__ __forceinline__ void hash_words(uint64_t state[KECCAK_WORDS], int words,
                                           int rate_words) {
    keccak_pad(state, words, rate_words);
    keccak_f1600(state);
}

__device__ __forceinline__ uint32_t word_of(const uint4 &four, uint32_t word) {
    return word == 0 ? four.x : word == 1 ? four.y : word == 2 ? four.z : four.w;
}

// LANES neighbouring threads hold 16 bytes each of a state, so a row is one coalesced read. They
// walk AT_ONCE states side by side, to keep that many reads in flight. The whole warp calls this.
template <unsigned LANES, int AT_ONCE>
__device__ __forceinline__ void gather(uint4 (&states)[AT_ONCE], const uint32_t (&salts)[AT_ONCE],
                                       uint64_t table, modulus row_count, uint32_t steps) {
    const unsigned lane = threadIdx.x % LANES;
#pragma unroll 1
    for (uint32_t first = 0; first < steps; first += 4) {
        // Unrolled, each word's rows get registers of their own, and eight at once would spill.
#pragma unroll(AT_ONCE > 4 ? 1 : 4)
        for (uint32_t word = 0; word < 4; word++) {
            uint4 rows[AT_ONCE];
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++) {
                const uint32_t own = fnv1(salts[i] ^ (first + word), word_of(states[i], word));
                const uint32_t pick = __shfl_sync(WHOLE_WARP, own, first / 4, LANES);
                rows[i] = read_16_bytes(table, reduce_modulo(pick, row_count) * LANES + lane);
            }
            __syncwarp(); // or the compiler waits for one row before it asks for the last
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++)
                states[i] = {fnv1(states[i].x, rows[i].x), fnv1(states[i].y, rows[i].y),
                             fnv1(states[i].z, rows[i].z), fnv1(states[i].w, rows[i].w)};
        }
    }
}

} // namespace nadir::dag
