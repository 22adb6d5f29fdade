// The kernel for axes. A block takes a tile of results, with a team of threads for each. Where the
// results are few, several blocks share a tile.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "host_operators.cuh"

namespace nadir::detail {

// The kept or the reduced axes, innermost first, with neighbours merged.
struct Axes {
    static constexpr int MOST = 16;
    int rank = 0;
    int64_t count = 1, extents[MOST] = {}, strides[MOST] = {};

    void add(int64_t extent, int64_t stride) {
        if (__builtin_mul_overflow(count, extent, &count))
            throw std::invalid_argument("the shape overflows 64 bits");
        if (rank > 0 && extents[rank - 1] * strides[rank - 1] == stride) {
            extents[rank - 1] *= extent;
        } else if (extent != 1) {
            extents[rank] = extent;
            strides[rank++] = stride;
        }
    }

    __device__ int64_t offset_of(int64_t index) const {
        int64_t offset = 0, stride = strides[0];
        for (int axis = 1; axis < rank; stride = strides[axis++]) {
            offset += index % extents[axis - 1] * stride;
            index /= extents[axis - 1];
        }
        return offset + index * stride;
    }
};

struct AxesGrid {
    Axes kept, reduced;
    bool across;   // neighbouring threads take neighbouring results
    int team = 1;  // threads to a result
    int parts = 1; // blocks to a tile
    int64_t tiles;

    AxesGrid(const std::vector<int64_t> &shape, const std::vector<int> &axes, size_t total_bytes) {
        constexpr int WARP = 32, TERMS = 8; // that a thread should have
        const int rank = int(shape.size());
        if (rank > 2 * Axes::MOST ||
            std::any_of(shape.begin(), shape.end(), [](int64_t n) { return n < 0; }))
            throw std::invalid_argument("an extent is negative, or the rank is above 32");
        std::vector<bool> is_reduced(rank);
        for (const int axis : axes) {
            if (axis < -rank || axis >= rank || is_reduced[(axis + rank) % rank])
                throw std::invalid_argument("an axis is out of range or repeated");
            is_reduced[(axis + rank) % rank] = true;
        }
        int64_t stride = 1;
        for (int axis = rank - 1; axis >= 0; axis--) {
            (is_reduced[axis] ? reduced : kept).add(shape[axis], stride);
            if (__builtin_mul_overflow(stride, shape[axis], &stride))
                throw std::invalid_argument("the shape overflows 64 bits");
        }

        across = kept.strides[0] == 1;
        const int64_t abreast = across ? std::min<int64_t>(kept.count, WARP) : 1;
        while (2 * team * abreast <= THREADS && team * TERMS < reduced.count)
            team *= 2;
        tiles = (kept.count + THREADS / team - 1) / (THREADS / team);
        const int64_t room = sizeof Scratch::partials / total_bytes / (THREADS / team);
        const int64_t wanted = reduced.count / (2 * team * TERMS);
        if (tiles > 0)
            parts = int(std::max<int64_t>(
                std::min(std::min<int64_t>(room, MOST_BLOCKS) / tiles, wanted), 1));
    }

    int64_t blocks() const { return std::min<int64_t>(tiles * parts, 1 << 20); }
};

template <class Operators>
__global__ void __launch_bounds__(THREADS)
    axes_kernel(Scratch *scratch, const AxesGrid grid, Operators operators) {
    using T = typename Operators::Total;
    const int team = grid.team, teams = THREADS / team, step = grid.across ? teams : 1;
    const int member = threadIdx.x / step % team;
    const int own_team = grid.across ? threadIdx.x % teams : threadIdx.x / team;
    const int part = blockIdx.x % grid.parts;
    for (int64_t tile = blockIdx.x / grid.parts; tile < grid.tiles; tile += gridDim.x) {
        const int64_t result = tile * teams + own_team;
        const bool exists = result < grid.kept.count;
        const int64_t origin = exists ? grid.kept.offset_of(result) : 0;
        const int64_t count = exists ? grid.reduced.count : 0;
        auto fold_part = [&](auto offset_of) {
            return operators.fold_as_team(
                member, team, step, part * team, count, grid.parts * team, [&](int64_t position) {
                    return operators.term(origin + offset_of(position), position);
                });
        };
        T total =
            grid.reduced.rank <= 1
                ? fold_part([&](int64_t position) { return position * grid.reduced.strides[0]; })
                : fold_part([&](int64_t position) { return grid.reduced.offset_of(position); });
        if (grid.parts > 1) {
            T *partials = reinterpret_cast<T *>(scratch->partials) + result * grid.parts;
            if (member == 0)
                partials[part] = total;
            if (!is_last_block(scratch->tickets + tile, grid.parts))
                return;
            total = operators.fold_as_team(member, team, step, 0, exists ? grid.parts : 0, team,
                                           [&](int64_t other) { return partials[other]; });
        }
        if (member == 0 && exists)
            operators.write(result, total, count);
    }
}

} // namespace nadir::detail
