// How blocks hand their partial results to whichever of them finishes last, in one launch.
#pragma once

namespace nadir::detail {

// Every thread of `blocks` blocks calls it with the same ticket, which is zero before the first.
// True in every thread of the last block to get here, which then sees all that the others wrote.
__device__ __forceinline__ bool is_last_block(unsigned *ticket, unsigned blocks) {
    // The barriers order the other threads' accesses with the fences of the one that draws.
    __syncthreads();
    bool last = false;
    if (threadIdx.x == 0) {
        __threadfence();
        // atomicInc wraps to zero at the last block, which readies the ticket for the next launch.
        last = atomicInc(ticket, blocks - 1) == blocks - 1;
        if (last)
            __threadfence();
    }
    return __syncthreads_or(last);
}

} // namespace nadir::detail
