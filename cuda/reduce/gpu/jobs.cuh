// Which leaves of which results a warp of the rows kernel folds, in turn.
#pragma once

#include "fold.cuh"

// Each lane stands for a leaf, 2^spread_log2 to a result. With a job, each lane gets the number of
// its result, or -1.
struct Job {
    int64_t first_leaf;
    int share_log2; // the most leaves of a result
    int team_log2, spread_log2;
    int warps_log2; // of the block, which share a result and so all have this job
    unsigned part, parts;
    unsigned ticket; // the first of `parts`, which also numbers the partial results
};

INLINE int64_t plain_job(const Arguments &arguments, Job &job) {
    const row_grid &grid = arguments.launch.rows;
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const int leaves_log2 = log2_up(grid.leaves);
    job = {};
    job.share_log2 = min(int(grid.share_log2), leaves_log2);
    job.team_log2 = grid.team_log2;
    job.spread_log2 = min(job.share_log2, 5);
    job.warps_log2 = grid.warps_log2;
    job.parts = grid.parts;
    int64_t unit = block_number();
    if (grid.parts > 1)
        job.part = unsigned(take_digit(&unit, grid.parts));
    job.ticket = unsigned(unit) * grid.parts;
    job.first_leaf = int64_t((job.part << job.warps_log2) + (warp & ((1 << job.warps_log2) - 1)))
                     << job.share_log2;
    const int results_log2 = grid.results_log2;
    const unsigned own = lane >> job.spread_log2;
    const int64_t output = ((unit * ROW_WARPS + warp) >> job.warps_log2 << results_log2) + own;
    return own >> results_log2 == 0 && output < arguments.plan.outputs ? output : -1;
}

// A warp's own segments come first, 32 at a time: the short ones together, and then each other one.
// After them come the long segments that start in the block's ranges, or run through them.
struct SegmentJobs {
    int64_t item; // the first of the 32, or -1; an item is a column of a segment
    unsigned waiting;
    int turn; // among the long ones

    struct Row {
        int64_t first_output, width; // segments are `width` results apart
        unsigned columns, warp, number;
    };

    INLINE Row own_row(const Arguments &arguments) {
        const segment_grid &grid = arguments.launch.segments;
        int64_t row = block_number() * ROW_WARPS + threadIdx.x / WARP;
        const unsigned warp = unsigned(take_digit(&row, grid.warps));
        const unsigned number = unsigned(row);
        const bool exists = row < grid.rows;
        const int64_t width = grid.columns > 1 ? arguments.axes[1].extent : 1;
        const int64_t column = take_digit(&row, grid.row_tiles) * grid.columns;
        return {row * grid.count * width + column, width,
                exists ? unsigned(smaller(grid.columns, width - column)) : 0, warp, number};
    }

    INLINE int64_t first_segment(const segment_grid &grid, unsigned warp) {
        return grid.warps > 1 ? reinterpret_cast<const int64_t *>(grid.firsts)[warp]
                              : warp * grid.count;
    }

    METHOD bool next_own(const Arguments &arguments, const Row &row, Job &job, int64_t &output) {
        const int element_log2 = arguments.launch.thread_log2;
        const int widest = arguments.launch.widest_team_log2;
        const segment_grid &grid = arguments.launch.segments;
        const int64_t end = first_segment(grid, row.warp + 1) * row.columns;
        if (!waiting)
            item = item < 0 ? first_segment(grid, row.warp) * row.columns : item + WARP;
        if (item >= end)
            return false;
        int64_t segment = item + (waiting ? __ffs(waiting) - 1 : threadIdx.x % WARP);
        bool own = segment < end;
        const int64_t column = take_digit(&segment, row.columns);
        const int64_t *offsets = arguments.plan.offsets + segment;
        const int64_t length = own ? offsets[1] - offsets[0] : 0;
        own &= grid.warps == 1 || length <= int64_t(1) << grid.range_log2;
        if (waiting) {
            waiting &= waiting - 1;
            job.team_log2 = widest;
            job.share_log2 = excess(log2_up(length), element_log2 + widest);
            job.spread_log2 = min(job.share_log2, 5);
            own = threadIdx.x % WARP >> job.spread_log2 == 0;
        } else { // Teams have room for twice the mean of the segments that one leaf can hold.
            const bool is_short = own && length <= 1 << (element_log2 + widest);
            unsigned sum = is_short ? unsigned(length) : 0;
#pragma unroll 1
            for (int distance = 1; distance < WARP; distance *= 2)
                sum += __shfl_xor_sync(ALL_LANES, sum, distance);
            const unsigned mean = sum / max(__popc(__ballot_sync(ALL_LANES, is_short)), 1);
            job.team_log2 = min(excess(log2_up(2 * mean), element_log2), widest);
            const bool fits = length <= 1 << (element_log2 + job.team_log2);
            waiting = __ballot_sync(ALL_LANES, own && !fits);
            own &= fits;
        }
        output = own ? row.first_output + segment * row.width + column : -1;
        return true;
    }

    METHOD bool next_shared(const Arguments &arguments, const Row &row, Job &job, int64_t &output) {
        const int element_log2 = arguments.launch.thread_log2;
        const int widest = arguments.launch.widest_team_log2;
        const segment_grid &grid = arguments.launch.segments;
        const unsigned block = row.warp / ROW_WARPS;
        const int part_log2 = grid.range_log2 + 3;
        static_assert(ROW_WARPS == 1 << 3);
        // A long segment is the last to start in its range.
#pragma unroll 1
        for (; grid.warps > 1 && turn < (ROW_WARPS + 1) * WARP; turn = (turn | (WARP - 1)) + 1) {
            const unsigned range = turn / WARP, column = turn % WARP;
            const int64_t segment = first_segment(grid, block * ROW_WARPS + range) - 1;
            if (column >= row.columns ||
                segment < (range ? first_segment(grid, block * ROW_WARPS + range - 1) : 0))
                continue;
            const int64_t start = arguments.plan.offsets[segment];
            const int64_t length = arguments.plan.offsets[segment + 1] - start;
            const unsigned first_block = unsigned((start + segment * SEGMENT_COST) >> part_log2);
            job.part = block - first_block;
            job.parts = unsigned((length - 1) >> part_log2) + 1;
            if (length <= int64_t(1) << grid.range_log2 || job.part >= job.parts)
                continue;
            job.ticket =
                (row.number * grid.columns + column) * (grid.warps / ROW_WARPS) + first_block;
            job.team_log2 = widest;
            job.warps_log2 = 3;
            job.share_log2 = excess(min(log2_up(length), part_log2), element_log2 + widest + 3);
            job.spread_log2 = min(job.share_log2, 5);
            job.first_leaf = int64_t(job.part * ROW_WARPS + threadIdx.x / WARP) << job.share_log2;
            output = threadIdx.x % WARP >> job.spread_log2
                         ? -1
                         : row.first_output + segment * row.width + column;
            turn++;
            return true;
        }
        return false;
    }

    METHOD bool next(const Arguments &arguments, Job &job, int64_t &output) {
        const Row row = own_row(arguments);
        job = {};
        job.parts = 1;
        return (!turn && next_own(arguments, row, job, output)) ||
               next_shared(arguments, row, job, output);
    }
};
