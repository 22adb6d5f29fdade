/* The core's cases on the CPU, compiled once for each variant. */
#include "algos/runtime/variants.h"
#include "cuda/reduce_lanes.h"
#include "src/selftest/core_cases.h"

enum { WIDTH = 2 * LANES64 };

static void squares(const struct core_inputs *in, uint64_t first, size_t used, uint64_t *tile) {
    (void)in;
    for (size_t lane = 0; lane < used; lane++)
        tile[lane] = core_square(first + lane);
}

static void ranks(const struct core_inputs *in, uint64_t first, size_t used, uint64_t *tile) {
    for (size_t lane = 0; lane < used; lane++)
        tile[lane] = core_rank(first + lane, in->count);
}

NADIR_DEFINE_TRANSFORM_REDUCE(sum, uint64_t, WIDTH, const struct core_inputs, squares, core_add)
NADIR_DEFINE_TRANSFORM_REDUCE(argmin, uint64_t, WIDTH, const struct core_inputs, ranks, core_min)
NADIR_DEFINE_INNER_PRODUCT(dot, uint64_t, WIDTH, uint32_t, uint32_t, core_add, core_multiply)
NADIR_DEFINE_INNER_PRODUCT(max_min, uint64_t, WIDTH, uint32_t, uint32_t, core_max, core_min)

static void run(const struct core_inputs *in, uint64_t results[CORE_CASE_COUNT]) {
    results[CORE_SUM] = sum(in, in->count, CORE_INIT);
    results[CORE_ARGMIN] = argmin(in, in->count, UINT64_MAX);
    results[CORE_DOT] = dot(in->left, in->right, in->count, CORE_INIT);
    results[CORE_DOT_BYTES] = core_dot_bytes(in->count);
    results[CORE_MAX_MIN] = max_min(in->left, in->right, in->count, CORE_INIT);
}

const struct core_variant KIT_PASTE(core_variant_, KIT_VARIANT) = {KIT_QUOTE(KIT_VARIANT),
                                                                   KIT_FEATURES, run};
