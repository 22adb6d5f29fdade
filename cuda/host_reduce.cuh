// Reductions with your own operators, called from the host. They need no library.
//
//   float dot = nadir::inner_product(x.begin(), x.end(), y.begin(), 0.0f);
//
// `combine` must be associative and commutative, and needs no identity. `init` is combined exactly
// once. The order of combining depends on the sizes alone, so floats repeat exactly on any card.
// Bad arguments throw std::invalid_argument, and a failure of CUDA throws nadir::CudaError.
#pragma once

#include <iterator>
#include <memory>
#include <thrust/iterator/iterator_traits.h>
#include <vector>

#include "cuda_error.cuh"
#include "host_axes.cuh"
#include "host_segments.cuh"

namespace nadir {

// A stream of the current device, and 1 MiB for the calls on it. With one, no call allocates.
class Context {
  public:
    explicit Context(cudaStream_t stream = nullptr) : stream(stream) {
        void *allocated = nullptr;
        detail::check(cudaMalloc(&allocated, sizeof(detail::Scratch)));
        scratch.reset(static_cast<detail::Scratch *>(allocated));
        detail::check(cudaMemsetAsync(scratch->tickets, 0, sizeof scratch->tickets, stream));
    }

    // For the functions below.
    template <class... Parameters, class... Arguments>
    void launch(void (*kernel)(detail::Scratch *, Parameters...), int64_t blocks,
                Arguments... arguments) {
        kernel<<<unsigned(blocks), detail::THREADS, 0, stream>>>(scratch.get(), arguments...);
        detail::check(cudaGetLastError());
    }

    template <class T> T *result() const { return reinterpret_cast<T *>(scratch->result); }

    template <class T> T await_result(T value) const {
        detail::check(
            cudaMemcpyAsync(&value, result<T>(), sizeof value, cudaMemcpyDefault, stream));
        detail::check(cudaStreamSynchronize(stream));
        return value;
    }

  private:
    cudaStream_t stream;
    std::unique_ptr<detail::Scratch, cudaError_t (*)(void *)> scratch{nullptr, cudaFree};
};

// Queues one kernel, and returns. For each result of a row-major array of `shape`, in row-major
// order, it calls finish(result, combine(init, map(element, position), ...), count) on the device.
// `element` is an index into the whole array, and `position` one over the reduced `axes`.
template <class Map, class T, class Combine, class Finish>
void reduce_axes(Context &context, const std::vector<int64_t> &shape, const std::vector<int> &axes,
                 Map map, T init, Combine combine, Finish finish) {
    using Operators = detail::Operators<Map, T, Combine, Finish>;
    const detail::AxesGrid grid(shape, axes, sizeof(T));
    if (grid.kept.count > 0)
        context.launch(detail::axes_kernel<Operators>, grid.blocks(), grid,
                       Operators{map, init, combine, finish});
}

// The same, where result i has the elements from offsets[i] up to offsets[i + 1], and `position`
// counts from the first of them. Offsets are on the device. If they fall, the kernel traps.
template <class Offsets, class Map, class T, class Combine, class Finish>
void reduce_segments(Context &context, Offsets offsets, int64_t segment_count, Map map, T init,
                     Combine combine, Finish finish) {
    using Operators = detail::Operators<Map, T, Combine, Finish>;
    if (segment_count < 0)
        throw std::invalid_argument("the number of segments is negative");
    if (segment_count > 0)
        context.launch(detail::segments_kernel<Offsets, Operators>, detail::MOST_BLOCKS, offsets,
                       segment_count, Operators{map, init, combine, finish});
}

namespace detail {

template <class Iterator> using ValueOf = typename std::iterator_traits<Iterator>::value_type;

template <class Transform, class First, class... Second> struct Transformed;

template <class Transform, class First> struct Transformed<Transform, First> {
    Transform transform;
    First first;
    __device__ auto operator()(int64_t i, int64_t) { return transform(ValueOf<First>(first[i])); }
};

template <class Transform, class First, class Second> struct Transformed<Transform, First, Second> {
    Transform transform;
    First first;
    Second second;
    __device__ auto operator()(int64_t i, int64_t) {
        return transform(ValueOf<First>(first[i]), ValueOf<Second>(second[i]));
    }
};

template <class T> struct Store {
    T *result;
    __device__ void operator()(int64_t, const T &total, int64_t) const { *result = total; }
};

template <class Map, class T, class Combine>
T reduce_to_host(Context &context, int64_t count, Map map, T init, Combine combine) {
    reduce_axes(context, {count}, {0}, map, init, combine, Store<T>{context.result<T>()});
    return context.await_result(init);
}

// Without a context, Thrust would run these on the host.
template <class... Iterators> Context context_for() {
    static_assert(((std::is_pointer_v<Iterators> ||
                    std::is_convertible_v<typename thrust::iterator_system<Iterators>::type,
                                          thrust::device_system_tag>)&&...),
                  "these iterators are the host's; if the device can read them, pass a Context");
    return Context();
}

template <class T, class X, class Y>
using SumOfProducts =
    typename std::conditional_t<std::is_arithmetic_v<T> && std::is_arithmetic_v<X> &&
                                    std::is_arithmetic_v<Y>,
                                std::common_type<T, X, Y>, std::decay<T>>::type;

template <class T> struct Product {
    template <class X, class Y> __device__ T operator()(const X &x, const Y &y) const {
        return T(x) * T(y);
    }
};

} // namespace detail

// These are as Thrust's, and wait for the result. An integer `init` for floats does not compile.
template <class Iterator, class Transform, class T, class Combine>
T transform_reduce(Context &context, Iterator first, Iterator last, Transform transform, T init,
                   Combine combine) {
    const detail::Transformed<Transform, Iterator> map{transform, first};
    return detail::reduce_to_host(context, last - first, map, init, combine);
}

template <class First, class Second, class T, class Add, class Multiply>
T inner_product(Context &context, First first, First last, Second second, T init, Add add,
                Multiply multiply) {
    const detail::Transformed<Multiply, First, Second> map{multiply, first, second};
    return detail::reduce_to_host(context, last - first, map, init, add);
}

// Here the arithmetic is in the common type of `init` and the elements, so a plain 0 will do.
template <class First, class Second, class Init>
auto inner_product(Context &context, First first, First last, Second second, Init init) {
    using T = detail::SumOfProducts<Init, detail::Promoted<detail::ValueOf<First>>,
                                    detail::Promoted<detail::ValueOf<Second>>>;
    return nadir::inner_product(context, first, last, second, T(init), cuda::std::plus<T>{},
                                detail::Product<T>{});
}

// The same on the default stream, with memory that lasts for the call.
template <class Iterator, class Transform, class T, class Combine>
T transform_reduce(Iterator first, Iterator last, Transform transform, T init, Combine combine) {
    Context context = detail::context_for<Iterator>();
    return nadir::transform_reduce(context, first, last, transform, init, combine);
}

template <class First, class Second, class T, class... AddAndMultiply>
auto inner_product(First first, First last, Second second, T init, AddAndMultiply... operators) {
    Context context = detail::context_for<First, Second>();
    return nadir::inner_product(context, first, last, second, init, operators...);
}

} // namespace nadir
