// Sums, maxima, their indices, MIN_MAX_MEAN and dots of each type, beside CUB: of a whole array,
// and along the rows and the columns of a matrix. CUB has no axes, so its columns are strided
// segments.
#pragma once

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "gpu_rig.cuh"

// The type in which CUB adds and compares, and in which both sides give their results.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, int64_t,
                                std::conditional_t<sizeof(T) == 8, double, float>>;

// What a CUB user would write for an operation, which the host also runs, in doubles, as the check.
template <nadir_op OP, class T, class Sum = Wide<T>> struct Form {
    using Value =
        std::conditional_t<sizeof(T) < 4, std::conditional_t<std::is_integral_v<T>, int, float>, T>;
    struct Ranked {
        Value value;
        int index;
    };
    struct Span {
        Value least, greatest;
        Sum sum;
    };
    using Total =
        std::conditional_t<OP == NADIR_ARGMAX, Ranked,
                           std::conditional_t<OP == NADIR_MIN_MAX_MEAN, Span,
                                              std::conditional_t<OP == NADIR_MAX, Value, Sum>>>;
    using Result = std::conditional_t<OP == NADIR_ARGMAX, int64_t,
                                      std::conditional_t<OP == NADIR_MIN_MAX_MEAN, float, Sum>>;
    static constexpr int BEYOND = 1000; // any sample

    __host__ __device__ static Total map(T x, T y, int index) {
        if constexpr (OP == NADIR_ARGMAX)
            return {Value(x), index};
        else if constexpr (OP == NADIR_MIN_MAX_MEAN)
            return {Value(x), Value(x), Sum(Value(x))};
        else
            return OP == NADIR_DOT ? Total(Value(x)) * Value(y) : Total(Value(x));
    }

    static Total identity() {
        if constexpr (OP == NADIR_ARGMAX)
            return {-BEYOND, 0};
        else if constexpr (OP == NADIR_MIN_MAX_MEAN)
            return {BEYOND, -BEYOND, 0};
        else
            return OP == NADIR_MAX ? -BEYOND : 0;
    }

    __host__ __device__ Total operator()(Total a, Total b) const {
        if constexpr (OP == NADIR_ARGMAX)
            return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
        else if constexpr (OP == NADIR_MIN_MAX_MEAN)
            return {b.least < a.least ? b.least : a.least,
                    b.greatest > a.greatest ? b.greatest : a.greatest, a.sum + b.sum};
        else
            return OP != NADIR_MAX ? a + b : b > a ? b : a;
    }

    struct Finish {
        int count;
        Result operator()(Total total) const {
            if constexpr (OP == NADIR_ARGMAX)
                return total.index;
            else if constexpr (OP == NADIR_MIN_MAX_MEAN)
                return float(total.sum) / count;
            else
                return total;
        }
    };

    // Term i is of result i >> count_log2.
    struct Term {
        const T *x, *y;
        int count_log2, result_step, element_step;
        __device__ Total operator()(int i) const {
            const int index = i & ((1 << count_log2) - 1),
                      at = (i >> count_log2) * result_step + index * element_step;
            return map(x[at], y[at], index);
        }
    };
};

struct SegmentStart {
    int count;
    __host__ __device__ int operator()(int segment) const { return segment * count; }
};

template <class T> constexpr nadir_type output_type() {
    return std::is_integral_v<T> ? NADIR_I64 : sizeof(T) == 8 ? NADIR_F64 : NADIR_F32;
}

// An `axis` of -1 is both.
template <nadir_op OP, class T>
void race_layout(Rig &rig, const char *type_name, nadir_type type, int size, int32_t axis) {
    using Ours = Form<OP, T>;
    using Exact = Form<OP, T, double>;
    using Result = typename Ours::Result;
    const int columns = 1 << int(std::log2(size)) / 2;
    const int64_t shape[] = {size / columns, columns};
    const int count = axis < 0 ? size : int(shape[axis]), results = size / count;
    const T *x = rig.samples<T>(2L * size), *y = x + size;
    const typename Ours::Term term{x, y, int(std::log2(count)), axis ? count : 1,
                                   axis ? 1 : columns};
    Result *out = (Result *)rig.output;

    std::vector<typename Exact::Total> totals(results, Exact::identity());
    for (int at = 0; at < size; at++) {
        auto &total = totals[axis ? at / count : at % columns];
        total = Exact{}(total, Exact::map(sample<T>(at), sample<T>(OP == NADIR_DOT ? size + at : 0),
                                          axis ? at % count : at / columns));
    }
    std::vector<double> expected(results);
    std::transform(totals.begin(), totals.end(), expected.begin(), typename Exact::Finish{count});

    nadir_reduction request{sizeof request, OP, {x, type, 2, shape}};
    request.y = OP == NADIR_DOT ? nadir_tensor{y, type, 2, shape} : nadir_tensor{};
    (OP == NADIR_ARGMAX ? request.index : request.value) = nadir_output{out, output_type<Result>()};
    if (OP == NADIR_MIN_MAX_MEAN) {
        request.min = {out + results, NADIR_F32};
        request.max = {out + 2 * results, NADIR_F32};
    }
    request.axes = axis < 0 ? nullptr : &axis;
    request.axis_count = axis >= 0;

    const thrust::counting_iterator<int> numbers(0);
    const auto terms = thrust::make_transform_iterator(numbers, term);
    const auto starts = thrust::make_transform_iterator(numbers, SegmentStart{count});
    auto *outputs = (typename Ours::Total *)(rig.output + rig.most);
    auto cub = [&] {
        void *scratch = rig.scratch;
        size_t bytes = rig.scratch_bytes;
        if (axis >= 0)
            must(cub::DeviceSegmentedReduce::Reduce(scratch, bytes, terms, outputs, results, starts,
                                                    starts + 1, Ours{}, Ours::identity(),
                                                    rig.stream));
        else if constexpr (OP == NADIR_SUM || OP == NADIR_MAX) // a raw pointer gets wide loads
            must(cub::DeviceReduce::Reduce(scratch, bytes, x, outputs, size, Ours{},
                                           Ours::identity(), rig.stream));
        else
            must(cub::DeviceReduce::Reduce(scratch, bytes, terms, outputs, size, Ours{},
                                           Ours::identity(), rig.stream));
    };
    auto finish = [&] {
        std::vector<typename Ours::Total> got(results);
        std::vector<Result> answers(results);
        rig.copy(got.data(), outputs, results);
        std::transform(got.begin(), got.end(), answers.begin(), typename Ours::Finish{count});
        rig.copy(out, answers.data(), results);
    };
    const std::string name = std::string(nadir_op_name(OP)) + " " + type_name +
                             (axis < 0 ? ""
                              : axis   ? ", rows"
                                       : ", columns");
    rig.race(name, size, int64_t(size) * sizeof(T) * (OP == NADIR_DOT ? 2 : 1), out, expected,
             {{"nadir", [&] { must(nadir_reduce(rig.reducer, &request)); }}, {"CUB", cub, finish}});
}

template <class T> void race_type(Rig &rig, const char *name, nadir_type type, int size) {
    for (const int32_t axis : {-1, 1, 0}) {
        race_layout<NADIR_SUM, T>(rig, name, type, size, axis);
        race_layout<NADIR_MAX, T>(rig, name, type, size, axis);
        race_layout<NADIR_ARGMAX, T>(rig, name, type, size, axis);
        race_layout<NADIR_MIN_MAX_MEAN, T>(rig, name, type, size, axis);
        race_layout<NADIR_DOT, T>(rig, name, type, size, axis);
    }
}

inline void race_every_type(Rig &rig, int size) {
    race_type<uint8_t>(rig, "u8", NADIR_U8, size);
    race_type<int8_t>(rig, "i8", NADIR_I8, size);
    race_type<int16_t>(rig, "i16", NADIR_I16, size);
    race_type<int32_t>(rig, "i32", NADIR_I32, size);
    race_type<int64_t>(rig, "i64", NADIR_I64, size);
    race_type<__half>(rig, "f16", NADIR_F16, size);
    race_type<__nv_bfloat16>(rig, "bf16", NADIR_BF16, size);
    race_type<float>(rig, "f32", NADIR_F32, size);
    race_type<double>(rig, "f64", NADIR_F64, size);
}
