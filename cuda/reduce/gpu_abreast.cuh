// A reader for float sums of columns that loads 16 bytes of each row, and so sums several columns.
#pragma once

#include "gpu_leaves.cuh"

template <int TYPE, int MAP, int COMBINER> struct AbreastReader : WideReader<TYPE, MAP, COMBINER> {
    using Wide = WideReader<TYPE, MAP, COMBINER>;
    using Rows = typename Wide::template Packets<ACROSS_BATCH>;
    static constexpr int ABREAST = Wide::PACKET;
    static constexpr int RESIDENT_BLOCKS_ACROSS = map_is_binary(MAP) || Wide::WIDENS ? 2 : 3;

    // The host has seen to it that the stride is a multiple of 16, but must not look at addresses.
    INLINE Rows load_rows(const char *from, int64_t stride, int used) {
        Rows rows{};
        if (uintptr_t(from) % 16 == 0) {
#pragma unroll
            for (int row = 0; row < ACROSS_BATCH; row++, from += stride)
                if (row < used)
                    Wide::load_packet(from, rows.words + 4 * row);
        } else {
#pragma unroll
            for (int row = 0; row < ACROSS_BATCH; row++, from += stride)
                Wide::load_pieces(from, row < used ? ABREAST : 0, rows.words + 4 * row);
        }
        return rows;
    }

    INLINE States<ABREAST> batch(const plan &, const axis *axes, inputs in, int64_t first, int step,
                                 int used) {
        in = step_inputs(in, axes, first);
        const Rows x = load_rows(in.x, step * axes->stride[IN_X], used);
        const Rows y = map_is_binary(MAP) ? load_rows(in.y, step * axes->stride[IN_Y], used) : x;
        States<ABREAST> sums;
#pragma unroll
        for (int column = 0; column < ABREAST; column++) {
            typename Wide::Real terms[ACROSS_BATCH];
#pragma unroll
            for (int row = 0; row < ACROSS_BATCH; row++)
                terms[row] = Wide::term(x[row * ABREAST + column], y[row * ABREAST + column]);
            sums.of[column] = sum_state(halve<ACROSS_BATCH>(terms));
        }
        return sums;
    }
};
