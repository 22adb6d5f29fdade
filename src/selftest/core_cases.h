/* Reductions whose answers follow from arithmetic, for both back ends of the core.
 *
 * Each reduces `count` elements to a uint64_t from CORE_INIT (argmin: all ones). The inner products
 * read left[i] = i + 1 and right[i] = count - i. */
#ifndef NADIR_SELFTEST_CORE_CASES_H
#define NADIR_SELFTEST_CORE_CASES_H

#include <stdint.h>

#include "cuda/dot_lanes.h"

enum core_case {
    CORE_SUM,       /* transform_reduce: the sum of (i + 1)^2 */
    CORE_ARGMIN,    /* transform_reduce: the first of many equal minima, as score << 32 | index */
    CORE_DOT,       /* inner_product with its usual operators */
    CORE_MAX_MIN,   /* inner_product with both replaced: the largest min(left, right) */
    CORE_DOT_BYTES, /* v32_dot_bytes: see core_dot_bytes */
    CORE_CASE_COUNT
};

enum { CORE_INIT = 7, CORE_BLOCK_THREADS = 128, CORE_BLOCKS = 13 };

LANE_FN uint64_t core_square(uint64_t index) { return (index + 1) * (index + 1); }

/* The scores fall to 1 a third of the way in, and then stay there. */
LANE_FN uint64_t core_rank(uint64_t index, uint64_t count) {
    return (index < count / 3 ? count / 3 - index + 1 : 1) << 32 | index;
}

LANE_FN uint64_t core_add(uint64_t a, uint64_t b) { return a + b; }
LANE_FN uint64_t core_multiply(uint64_t a, uint64_t b) { return a * b; }
LANE_FN uint64_t core_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
LANE_FN uint64_t core_max(uint64_t a, uint64_t b) { return a < b ? b : a; }

enum { CORE_DOT_WORDS = 16 };

/* With m = 2^bits - 1: bytes that are all m - count % 4, times m, m - 1, m - 2, m - 3 in turn. */
LANE_FN uint64_t core_dot_of(uint32_t count, int bits) {
    const uint32_t largest = ((1U << bits) - 1) * 0x01010101U;
    v32 left[CORE_DOT_WORDS];
    uint32_t right[CORE_DOT_WORDS];
    LANES_UNROLL
    for (int i = 0; i < CORE_DOT_WORDS; i++) {
        left[i] = v32_splat(largest - count % 4 * 0x01010101U);
        right[i] = largest - 0x03020100U;
    }
    uint32_t totals[LANES32];
    v32_store(totals, v32_dot_bytes(left, right, CORE_DOT_WORDS, bits, v32_splat(CORE_INIT)));
    return totals[count % LANES32];
}

/* Each width takes another path, and 7 bits fill a 16-bit sum the soonest. */
LANE_FN uint64_t core_dot_bytes(uint32_t count) {
    return core_dot_of(count, 4) + core_dot_of(count, 7) + core_dot_of(count, 8);
}

struct core_inputs {
    const uint32_t *left, *right;
    uint32_t count;
};

/* The cases as they are compiled for one CPU variant. */
struct core_variant {
    const char *name;
    uint32_t cpu_features;
    void (*run)(const struct core_inputs *inputs, uint64_t results[CORE_CASE_COUNT]);
};

#endif
