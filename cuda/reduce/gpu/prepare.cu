// Runs before a task that has segments or many axes. It checks the offsets, which the host cannot
// read without waiting, and finds the first segment of each warp's range.
#include "fold.cuh"

INLINE bool divide_segments(const Arguments &arguments) {
    const segment_grid &grid = arguments.launch.segments;
    const int64_t *offsets = arguments.plan.offsets;
    auto range_of = [&](int64_t segment) {
        return (offsets[segment] + segment * SEGMENT_COST) >> grid.range_log2;
    };
    const int lane = threadIdx.x % WARP;
    bool valid = true;
    for (int64_t segment = blockIdx.x * PREPARE_THREADS + threadIdx.x; segment - lane <= grid.count;
         segment += gridDim.x * PREPARE_THREADS) {
        int first = 0, last = -1;
        if (segment <= grid.count) {
            const int64_t before = segment ? offsets[segment - 1] : 0;
            valid &= before >= 0 && before <= offsets[segment] &&
                     offsets[segment] <= arguments.plan.count;
            if (valid && grid.warps > 1) {
                first = segment ? int(range_of(segment - 1)) + 1 : 0;
                last = segment < grid.count ? int(range_of(segment)) : grid.warps;
            }
        }
        // A long segment spans many ranges, so the whole warp fills them.
        for (unsigned lanes = __ballot_sync(ALL_LANES, first <= last); lanes; lanes &= lanes - 1) {
            const int owner = __ffs(lanes) - 1, end = __shfl_sync(ALL_LANES, last, owner);
            for (int range = __shfl_sync(ALL_LANES, first, owner) + lane; range <= end;
                 range += WARP)
                reinterpret_cast<int64_t *>(grid.firsts)[range] = segment - lane + owner;
        }
    }
    return valid;
}

extern "C" __global__ void __launch_bounds__(PREPARE_THREADS)
    nadir_prepare(const preparation given) {
    const Arguments &arguments = given.arguments;
    if (arguments.plan.far_axes && blockIdx.x == 0 && threadIdx.x < arguments.plan.rank)
        const_cast<axis *>(arguments.plan.far_axes)[threadIdx.x] = given.axes[threadIdx.x];
    if (!arguments.plan.offsets)
        return;
    unsigned *ticket = ticket_at(arguments.launch, 0), *is_bad = ticket + 1;
    if (!divide_segments(arguments))
        atomicOr(is_bad, 1U);
    if (nadir::detail::is_last_block(ticket, gridDim.x) && threadIdx.x == 0) {
        const unsigned verdict = atomicExch(is_bad, 0U);
        *reinterpret_cast<unsigned *>(arguments.launch.segments.verdict) = verdict;
        if (verdict)
            *reinterpret_cast<int *>(arguments.launch.fault) = NADIR_ERROR_SEGMENTS;
    }
}
