// Makes the two kernels of a family of folds, under the names that the host looks for in an image.
#pragma once

#include "columns.cuh"
#include "rows.cuh"

// The numbers of blocks must fit a multiprocessor, which bounds each kernel's registers.
#define DEFINE_KERNELS(combiner, column_blocks, ...)                            \
    static_assert(Family<__VA_ARGS__>::COMBINER == combiner);                   \
    extern "C" __global__ void __launch_bounds__(ROW_THREADS, ROW_BLOCKS)       \
        nadir_rows_##combiner(const Arguments arguments) {                      \
        fold_rows<Family<__VA_ARGS__>>(arguments);                              \
    }                                                                           \
    extern "C" __global__ void __launch_bounds__(COLUMN_THREADS, column_blocks) \
        nadir_columns_##combiner(const Arguments arguments) {                   \
        fold_columns<Family<__VA_ARGS__>>(arguments);                           \
    }

#define FOR_FLOATS(Fold) Fold<4>, Fold<2>, Fold<8>
#define FOR_ALL_WIDTHS(Fold) Fold<1>, FOR_FLOATS(Fold)
