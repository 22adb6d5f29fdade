// Whole-grid reductions in one launch, to be called from a kernel.
//
//   __global__ void dot(const float *a, const float *b, size_t n, nadir::Workspace<float> space,
//                       float *out) {
//       float total;
//       if (nadir::inner_product<256>(a, b, n, 0.0f, space, total))
//           *out = total;
//   }
//
// Every thread of a one-dimensional grid of BLOCK-thread blocks must make the call, and any other
// launch traps. It returns true in exactly one thread, which then has the result and sees what all
// others wrote before the call.
// `combine` must be associative and commutative. `init` is combined exactly once, and is the result
// of an empty input. For a given grid the order of combining is fixed, so floats repeat exactly.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cuda/std/functional>
#include <cuda/std/type_traits>

#include "last_block.cuh"

namespace nadir {

// Device memory that one launch at a time may use, and the next may reuse without clearing.
template <class T> struct Workspace {
    T *partials;      // one for each block
    unsigned *ticket; // zero before the first launch
};

namespace detail {

// Folds the elements first, first + stride, ... below count; `first` must be below count.
template <class T, class Index, class Transform, class Combine>
__device__ __forceinline__ T fold_strided(Index first, Index stride, Index count,
                                          Transform &transform, Combine &combine) {
    // Operators need no identity, and a flag keeps `transform`, often a whole hash, to one copy.
    T total{};
    bool started = false;
    for (Index index = first;; index += stride) {
        const T value = transform(index);
        total = started ? T(combine(total, value)) : value;
        started = true;
        if (count - index <= stride) // not index + stride < count, which can wrap
            return total;
    }
}

// Folds the block's share of the elements, which starts at `first`. Thread 0 gets the result.
template <int BLOCK, class T, class Index, class Transform, class Combine>
__device__ __forceinline__ T fold_block(Index first, Index stride, Index count,
                                        Transform &transform, Combine &combine) {
    using BlockReduce = cub::BlockReduce<T, BLOCK>;
    __shared__ typename BlockReduce::TempStorage storage;

    const unsigned busy = count - first < Index(BLOCK) ? unsigned(count - first) : BLOCK;
    T total{};
    if (threadIdx.x < busy)
        total = fold_strided<T>(Index(first + threadIdx.x), stride, count, transform, combine);
    return BlockReduce(storage).Reduce(total, combine, int(busy));
}

} // namespace detail

// result = combine(init, transform(0), ..., transform(count - 1)). Each index is transformed once.
template <int BLOCK, class Count, class Transform, class T, class Combine>
__device__ __forceinline__ bool transform_reduce(Count element_count, Transform transform, T init,
                                                 Combine combine, Workspace<T> workspace,
                                                 T &result) {
    // A 32-bit count keeps 32-bit arithmetic, and so needs a grid of under 2^32 threads.
    using Index = cuda::std::conditional_t<sizeof(Count) <= 4, unsigned, unsigned long long>;
    if (blockDim.x != BLOCK || (blockDim.y | blockDim.z | gridDim.y | gridDim.z) != 1 ||
        gridDim.x > ~Index{0} / BLOCK)
        __trap();
    const Index count = element_count > 0 ? Index(element_count) : 0;
    const Index first = Index(blockIdx.x) * BLOCK;
    const Index stride = Index(gridDim.x) * BLOCK;

    if (first < count) {
        const T partial = detail::fold_block<BLOCK, T>(first, stride, count, transform, combine);
        if (threadIdx.x == 0)
            workspace.partials[blockIdx.x] = partial;
    }
    if (!detail::is_last_block(workspace.ticket, gridDim.x))
        return false;

    result = init;
    if (count > 0) {
        const unsigned partials = count < stride ? unsigned((count - 1) / BLOCK + 1) : gridDim.x;
        auto partial = [&](unsigned block) { return workspace.partials[block]; };
        const T total =
            detail::fold_block<BLOCK, T>(0U, unsigned(BLOCK), partials, partial, combine);
        result = combine(init, total);
    }
    return threadIdx.x == 0;
}

// The same, with a finishing step: one thread calls finish(total, count), once, with the true
// count. It may write any number of outputs, as in [=](float sum, size_t n) { *mean = sum / n; }.
template <int BLOCK, class Count, class Transform, class T, class Combine, class Finish>
__device__ __forceinline__ void transform_reduce_finish(Count count, Transform transform, T init,
                                                        Combine combine, Workspace<T> workspace,
                                                        Finish finish) {
    T total = init;
    if (transform_reduce<BLOCK>(count, transform, init, combine, workspace, total))
        finish(total, count > 0 ? count : Count(0));
}

// result = add(init, multiply(left[0], right[0]), ...), as thrust::inner_product. The workspace
// names the type of the arithmetic; `init` is converted to it, so a plain 0 truncates nothing.
template <int BLOCK, class Left, class Right, class Count, class Init, class T,
          class Add = cuda::std::plus<T>, class Multiply = cuda::std::multiplies<T>>
__device__ __forceinline__ bool inner_product(Left left, Right right, Count count, Init init,
                                              Workspace<T> workspace, T &result, Add add = {},
                                              Multiply multiply = {}) {
    auto product = [&](auto index) { return T(multiply(left[index], right[index])); };
    return transform_reduce<BLOCK>(count, product, T(init), add, workspace, result);
}

} // namespace nadir
