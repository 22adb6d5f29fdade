// How kernels read the dataset and the light cache.
#pragma once

#include "algos/table/dag/kernels.h"

#define DAG_QUOTE(text) DAG_QUOTE_EXPANDED(text)
#define DAG_QUOTE_EXPANDED(text) #text

namespace nadir::dag {

constexpr unsigned WHOLE_WARP = ~0U;

// Not __ldg, which the compiler moves past a __syncwarp, down to where the value is first used.
__device__ __forceinline__ uint4 read_16_bytes(uint64_t table, uint32_t index) {
    uint4 value;
    asm volatile(DAG_QUOTE(DAG_READ) ".v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
                 : "l"(table + uint64_t(index) * sizeof value));
    return value;
}

} // namespace nadir::dag
