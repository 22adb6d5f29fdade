// The kernel for segments. They are laid end to end by their work, which is cut into a range for
// each warp. A warp folds the segments that start in its range and are no longer than that. Blocks
// share the others.
#pragma once

#include <cub/warp/warp_reduce.cuh>

#include "host_operators.cuh"

namespace nadir::detail {

template <class Offsets, class Operators> struct SegmentFolder {
    static constexpr int WARP = 32, WARPS = THREADS / WARP, SHORTEST_RANGE = 256,
                         LONGEST_ALONE = 16;
    using T = typename Operators::Total;

    Offsets offsets;
    int64_t count;
    Operators &operators;
    int64_t range = work_before(count) / (gridDim.x * WARPS) + SHORTEST_RANGE;

    __device__ int64_t start_of(int64_t segment) const { return int64_t(offsets[segment]); }
    __device__ int64_t length_of(int64_t segment) const {
        return start_of(segment + 1) - start_of(segment);
    }
    __device__ int64_t work_before(int64_t segment) const {
        return max(start_of(segment) - start_of(0), int64_t{0}) + segment;
    }

    // Even if the offsets fall, each segment is in the range of one warp, which then traps.
    __device__ int64_t first_from(int64_t warp) const {
        int64_t low = warp == gridDim.x * WARPS ? count : 0;
        for (int64_t high = count; low < high;) {
            const int64_t middle = low + (high - low) / 2;
            if (work_before(middle) < warp * range)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    __device__ auto terms_of(int64_t segment) {
        return [this, start = start_of(segment)](int64_t position) {
            return operators.term(start + position, position);
        };
    }

    __device__ void fold_own(int64_t first, int64_t end) {
        using WarpReduce = cub::WarpReduce<T>;
        __shared__ typename WarpReduce::TempStorage storage[WARPS];
        const int lane = threadIdx.x % WARP;
        for (; first < end; first += WARP) {
            const int64_t own = first + lane, length = own < end ? length_of(own) : 0;
            if (length < 0 || (own == 0 && start_of(0) < 0))
                __trap();
            if (own < end && length <= LONGEST_ALONE)
                operators.write(
                    own, length ? operators.fold(0, 1, length, terms_of(own)) : operators.init,
                    length);
            for (unsigned lanes = __ballot_sync(~0U, length > LONGEST_ALONE && length <= range);
                 lanes; lanes &= lanes - 1) {
                const int64_t segment = first + __ffs(lanes) - 1, terms = length_of(segment);
                T total = lane < terms ? operators.fold(lane, WARP, terms, terms_of(segment))
                                       : operators.init;
                total = WarpReduce(storage[threadIdx.x / WARP])
                            .Reduce(total, operators.combine, int(min(terms, int64_t{WARP})));
                if (lane == 0)
                    operators.write(segment, total, terms);
                __syncwarp();
            }
        }
    }

    // The block takes the elements that lie in its warps' ranges.
    __device__ void fold_shared(Scratch *scratch, int64_t segment) {
        const int64_t length = length_of(segment), work = work_before(segment),
                      span = range * WARPS;
        const int64_t first_block = work / span, part = blockIdx.x - first_block;
        const int64_t parts = (work + length - 1) / span - first_block + 1;
        if (length <= range || part < 0 || part >= parts || first_block + parts > gridDim.x)
            return;
        const int64_t first = blockIdx.x * span - work;
        T total = operators.fold_as_team(threadIdx.x, THREADS, 1, max(first, int64_t{0}),
                                         min(first + span, length), THREADS, terms_of(segment));
        if (parts > 1) { // a block can have one segment's last part and another's first
            T *partials = reinterpret_cast<T *>(scratch->partials) + 2 * first_block;
            if (threadIdx.x == 0)
                partials[2 * part + !part] = total;
            if (!is_last_block(scratch->tickets + first_block, unsigned(parts)))
                return;
            total =
                operators.fold_as_team(threadIdx.x, THREADS, 1, 0, parts, THREADS,
                                       [&](int64_t other) { return partials[2 * other + !other]; });
        }
        if (threadIdx.x == 0)
            operators.write(segment, total, length);
    }
};

template <class Offsets, class Operators>
__global__ void __launch_bounds__(THREADS)
    segments_kernel(Scratch *scratch, Offsets offsets, int64_t count, Operators operators) {
    using Folder = SegmentFolder<Offsets, Operators>;
    constexpr int WARPS = Folder::WARPS;
    Folder folder{offsets, count, operators};
    __shared__ int64_t firsts[WARPS + 1];
    if (threadIdx.x <= WARPS)
        firsts[threadIdx.x] = folder.first_from(blockIdx.x * WARPS + threadIdx.x);
    __syncthreads();
    folder.fold_own(firsts[threadIdx.x / Folder::WARP], firsts[threadIdx.x / Folder::WARP + 1]);
    // A long segment is the last to start in its range.
    for (int warp = 0; warp <= WARPS; warp++)
        if (firsts[warp] > (warp ? firsts[warp - 1] : 0))
            folder.fold_shared(scratch, firsts[warp] - 1);
}

} // namespace nadir::detail
