/* Nonce search, as both back ends and their callers see it: the minimum of the scores of a range of
 * nonces, and every nonce whose score is at or under a bound. */
#ifndef NADIR_SEARCH_H
#define NADIR_SEARCH_H

#include <stdint.h>

enum {
    NADIR_SEARCH_MAX_HITS = 1024,
    NADIR_SEARCH_PARTIAL_BYTES = 16,
};

#define NADIR_SEARCH_MAX_COUNT (UINT32_C(1) << 31)

struct nadir_search_range {
    uint64_t first_nonce;
    uint64_t bound; /* inclusive */
    uint32_t count; /* 1 to NADIR_SEARCH_MAX_COUNT */
};

/* Offsets count from the range's first nonce. */
struct nadir_search_result {
    uint64_t min_score;
    uint32_t min_offset; /* the lowest one that has min_score */
    uint32_t hit_count;  /* exact; if it is above NADIR_SEARCH_MAX_HITS, search smaller ranges */
    uint32_t hits[NADIR_SEARCH_MAX_HITS]; /* in any order */
};

/* The memory of a CUDA search, as device addresses. One launch at a time may use it. */
struct nadir_search_memory {
    uint64_t result;   /* a nadir_search_result; mapped host memory saves a copy */
    uint64_t counters; /* two uint32_t, zero before the first launch and after each */
    uint64_t partials; /* NADIR_SEARCH_PARTIAL_BYTES for each block */
};

#endif
