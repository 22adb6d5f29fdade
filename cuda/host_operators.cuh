// What the kernels of host_reduce.cuh share: their memory, and the caller's operators.
#pragma once

#include <cstdint>

#include "reduce.cuh"

struct __half;
struct __nv_bfloat16;

namespace nadir::detail {

// The standard's traits do not know that CUDA's 16-bit types are floats.
template <class T>
using Promoted = cuda::std::conditional_t<
    cuda::std::is_same_v<T, __half> || cuda::std::is_same_v<T, __nv_bfloat16>, float, T>;

constexpr int THREADS = 256, MOST_BLOCKS = 1024, LARGEST_TOTAL = 128;

struct Scratch {
    unsigned tickets[MOST_BLOCKS];
    alignas(LARGEST_TOTAL) char result[LARGEST_TOTAL];
    char partials[1 << 20];
};

template <class T> __device__ T *shared_totals() {
    alignas(T) __shared__ char storage[THREADS * sizeof(T)];
    return reinterpret_cast<T *>(storage);
}

template <class Map, class T, class Combine, class Finish> struct Operators {
    static_assert(sizeof(T) <= LARGEST_TOTAL, "a total may have up to 128 bytes");
    using Total = T;
    Map map;
    T init;
    Combine combine;
    Finish finish;

    __device__ T term(int64_t element, int64_t position) {
        static_assert(!cuda::std::is_integral_v<T> ||
                          !cuda::std::is_floating_point_v<
                              Promoted<cuda::std::decay_t<decltype(map(element, position))>>>,
                      "`init` is an integer, and would drop the fractions");
        return T(map(element, position));
    }

    // As fold_strided, with enough loads in flight to keep memory busy.
    template <class Term>
    __device__ T fold(int64_t first, int64_t stride, int64_t count, Term term_at) {
        constexpr int BATCH = sizeof(T) <= 16 ? 8 : 2;
        const int64_t batches = (count - 1 - first) / (BATCH * stride);
        T total =
            fold_strided<T>(first + batches * BATCH * stride, stride, count, term_at, combine);
        for (int64_t batch = 0; batch < batches; batch++, first += BATCH * stride) {
            T terms[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                terms[i] = term_at(first + i * stride);
#pragma unroll
            for (int distance = 1; distance < BATCH; distance *= 2) {
#pragma unroll
                for (int i = 0; i < BATCH; i += 2 * distance)
                    terms[i] = combine(terms[i], terms[i + distance]);
            }
            total = combine(total, terms[0]);
        }
        return total;
    }

    // Every thread of the block calls it. A team has `size` members, a power of two, which are
    // `step` threads apart. They fold terms `first` up to `end`, and member 0 gets the total.
    template <class Term>
    __device__ T fold_as_team(int member, int size, int step, int64_t first, int64_t end,
                              int64_t stride, Term term_at) {
        T *own = shared_totals<T>() + threadIdx.x;
        T total = first + member < end ? fold(first + member, stride, end, term_at) : init;
        for (int half = size / 2; half > 0; half /= 2) {
            if (member >= half && member < 2 * half)
                *own = total;
            __syncthreads();
            if (member < half && first + member + half < end)
                total = combine(total, own[half * step]);
        }
        __syncthreads();
        return total;
    }

    __device__ void write(int64_t result, const T &total, int64_t count) {
        finish(result, count > 0 ? T(combine(init, total)) : init, count);
    }
};

} // namespace nadir::detail
