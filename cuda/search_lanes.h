/* Nonce search on the CPU: transform_reduce(nonces, score, argmin), listing hits on the way. */
#ifndef NADIR_SEARCH_LANES_H
#define NADIR_SEARCH_LANES_H

#include <stdbool.h>

#include "nadir_search.h"
#include "reduce_lanes.h"

/* A rank is a score above an offset in one integer, so a plain minimum gives ties to the lowest. */
typedef uint32_t nadir_score32;
typedef uint64_t nadir_score64;
typedef uint64_t nadir_rank32;
__extension__ typedef unsigned __int128 nadir_rank64;

static inline nadir_rank32 nadir_lower_rank32(nadir_rank32 a, nadir_rank32 b) {
    return b < a ? b : a;
}

static inline nadir_rank64 nadir_lower_rank64(nadir_rank64 a, nadir_rank64 b) {
    return b < a ? b : a;
}

struct nadir_search_pass {
    const void *job;
    void *scratch;
    struct nadir_search_range range;
    struct nadir_search_result *result;
};

static inline void nadir_search_list_hit(struct nadir_search_result *result, uint32_t offset) {
    if (result->hit_count < NADIR_SEARCH_MAX_HITS)
        result->hits[result->hit_count] = offset;
    result->hit_count++;
}

/* Defines  void name(const void *job, void *scratch, const struct nadir_search_range *range,
 *                    struct nadir_search_result *result)  from
 *   void score_tile(const Job *job, void *scratch, uint64_t first_nonce, uintBITS_t scores[TILE])
 * BITS is 32 or 64. The last tile may reach past the range's end; those scores are ignored. */
#define NADIR_DEFINE_SEARCH(name, BITS, TILE, score_tile) \
    NADIR_DEFINE_SEARCH_EXPANDED(name, BITS, TILE, score_tile)

#define NADIR_DEFINE_SEARCH_EXPANDED(name, BITS, TILE, score_tile)                            \
    static inline __attribute__((always_inline)) void name##_ranks(                           \
        const struct nadir_search_pass *pass, uint64_t first, size_t used,                    \
        nadir_rank##BITS *ranks) {                                                            \
        nadir_score##BITS scores[TILE];                                                       \
        score_tile(pass->job, pass->scratch, pass->range.first_nonce + first, scores);        \
        bool any_hit = false;                                                                 \
        for (uint32_t lane = 0; lane < (TILE); lane++) {                                      \
            ranks[lane] = (nadir_rank##BITS)scores[lane] << 32 | ((uint32_t)first + lane);    \
            any_hit |= scores[lane] <= pass->range.bound;                                     \
        }                                                                                     \
        for (uint32_t lane = 0; any_hit && lane < used; lane++)                               \
            if (scores[lane] <= pass->range.bound)                                            \
                nadir_search_list_hit(pass->result, (uint32_t)first + lane);                  \
    }                                                                                         \
    NADIR_DEFINE_TRANSFORM_REDUCE(name##_fold, nadir_rank##BITS, TILE,                        \
                                  const struct nadir_search_pass, name##_ranks,               \
                                  nadir_lower_rank##BITS)                                     \
    static void name(const void *restrict job, void *restrict scratch,                        \
                     const struct nadir_search_range *range,                                  \
                     struct nadir_search_result *restrict result) {                           \
        const struct nadir_search_pass pass = {job, scratch, *range, result};                 \
        result->hit_count = 0;                                                                \
        const nadir_rank##BITS best = name##_fold(&pass, range->count, ~(nadir_rank##BITS)0); \
        result->min_score = (uint64_t)(best >> 32);                                           \
        result->min_offset = (uint32_t)best;                                                  \
    }

#endif
