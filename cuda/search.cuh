// Nonce search on CUDA: transform_reduce(nonces, score, argmin), listing hits on the way.
#pragma once

#include "nadir_search.h"
#include "reduce.cuh"

namespace nadir {

template <class Score> struct Ranked {
    Score score;
    uint32_t offset;
};

struct LowerRank {
    template <class Score>
    __device__ Ranked<Score> operator()(Ranked<Score> a, Ranked<Score> b) const {
        return b.score < a.score || (b.score == a.score && b.offset < a.offset) ? b : a;
    }
};

// Every thread of the grid makes this call. `score_of(uint64_t nonce)` returns a uint32_t or a
// uint64_t. A warp's 32 threads always call it together, on consecutive nonces, so they may
// cooperate; to allow that, up to 31 nonces past the range's end are scored and ignored. It traps
// if the blocks are not of BLOCK threads, or the count is over the limit.
template <int BLOCK, class ScoreOf>
__device__ __forceinline__ void search(const nadir_search_range &range,
                                       const nadir_search_memory &memory, ScoreOf score_of) {
    using Score = cuda::std::decay_t<decltype(score_of(uint64_t{}))>;
    static_assert(cuda::std::is_unsigned_v<Score> && (sizeof(Score) == 4 || sizeof(Score) == 8),
                  "a score is a uint32_t or a uint64_t");
    using Best = Ranked<Score>;
    constexpr uint32_t WARP = 32;
    constexpr Score WORST = ~Score{0};
    static_assert(BLOCK % WARP == 0 && sizeof(Best) <= NADIR_SEARCH_PARTIAL_BYTES);
    if (range.count > NADIR_SEARCH_MAX_COUNT)
        __trap();

    auto *result = reinterpret_cast<nadir_search_result *>(memory.result);
    auto *ticket = reinterpret_cast<unsigned *>(memory.counters);
    unsigned *hit_count = ticket + 1;
    const Score bound = range.bound < WORST ? Score(range.bound) : WORST;

    auto rank = [&](uint32_t offset) {
        const Score score = score_of(range.first_nonce + offset);
        const bool inside = offset < range.count;
        if (inside && score <= bound) {
            const unsigned place = atomicAdd(hit_count, 1U);
            if (place < NADIR_SEARCH_MAX_HITS)
                result->hits[place] = offset;
        }
        return Best{inside ? score : WORST, offset};
    };

    const uint32_t whole_warps = (range.count + WARP - 1) / WARP * WARP;
    const Workspace<Best> workspace{reinterpret_cast<Best *>(memory.partials), ticket};
    Best best;
    if (transform_reduce<BLOCK>(whole_warps, rank, Best{WORST, ~0U}, LowerRank{}, workspace,
                                best)) {
        result->min_score = best.score;
        result->min_offset = best.offset;
        result->hit_count = atomicExch(hit_count, 0U);
    }
}

} // namespace nadir
