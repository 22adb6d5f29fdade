// Times contenders side by side on a GPU, and checks what each of them writes.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "nadir_reduce.h"

[[noreturn]] inline void give_up(const char *reason) {
    fprintf(stderr, "reduce-gpu: %s\n", reason);
    exit(2);
}

inline void must(cudaError_t error) {
    if (error != cudaSuccess)
        give_up(cudaGetErrorString(error));
}

inline void must(nadir_status status) {
    if (status != NADIR_OK)
        give_up(nadir_status_message(status));
}

template <class T> T *allocate(size_t count) {
    T *memory;
    must(cudaMalloc(&memory, count * sizeof(T)));
    return memory;
}

inline __host__ __device__ uint32_t scramble(uint64_t index) {
    index = (index + 1) * 0x9e3779b97f4a7c15;
    return uint32_t((index ^ index >> 29) * 0xbf58476d1ce4e5b9 >> 32);
}

// Floats lie in [0, 1), and integers in [-100, 100] or [0, 200].
template <class T> __host__ __device__ T sample(int64_t index) {
    if constexpr (std::is_integral_v<T>)
        return T(int(scramble(index) % 201) - 100 * std::is_signed_v<T>);
    else
        return T(float(scramble(index) >> 8) * 0x1p-24F);
}

template <class T> __global__ void fill_with_samples(T *to, int64_t count) {
    for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        to[i] = sample<T>(i);
}

static __global__ void do_nothing() {}

struct Contender {
    const char *name;
    std::function<void()> call;
    std::function<void()> tidy = [] {}; // not timed: puts the answers where they are checked
};

struct Rig {
    bool quick;
    int64_t most; // elements in the largest case
    cudaStream_t stream;
    nadir_reducer *reducer;
    char *input, *output, *scratch;
    size_t scratch_bytes = 64 << 20;
    int wrong = 0;

    explicit Rig(bool quick) : quick(quick), most(quick ? 1 << 15 : 1 << 28) {
        must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        must(nadir_reducer_open_cuda(&reducer, 0, stream));
        input = allocate<char>(most * 8); // two inputs of floats
        output = allocate<char>(most * 2);
        scratch = allocate<char>(scratch_bytes);
    }

    template <class T> const T *samples(int64_t count) {
        fill_with_samples<<<quick ? 4 : 4096, 256, 0, stream>>>((T *)input, count);
        return (const T *)input;
    }

    template <class T> void copy(T *to, const T *from, size_t count) {
        must(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream));
        must(cudaStreamSynchronize(stream));
    }

    template <class T> T *upload(const std::vector<T> &values) {
        T *uploaded = allocate<T>(values.size());
        copy(uploaded, values.data(), values.size());
        return uploaded;
    }

    double microseconds(const Contender &contender, int calls) {
        const auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < calls; call++)
            contender.call();
        must(cudaStreamSynchronize(stream));
        const auto time = std::chrono::steady_clock::now() - start;
        return std::chrono::duration<double, std::micro>(time).count() / calls;
    }

    // `results` is where each contender leaves its answers.
    template <class T>
    bool is_right(const Contender &contender, T *results, const std::vector<double> &expected) {
        std::vector<T> got(expected.size());
        must(cudaMemsetAsync(results, 0xff, got.size() * sizeof(T), stream));
        must(cudaStreamSynchronize(stream));
        contender.call();
        contender.tidy();
        copy(got.data(), results, got.size());
        const double tolerance = T(0.5) == 0 ? 0 : sizeof(T) == 4 ? 1e-4 : 1e-10;
        for (size_t i = 0; i < got.size(); i++)
            if (!(std::fabs(got[i] - expected[i]) <= tolerance * std::fabs(expected[i])))
                return false;
        return true;
    }

    // The first contender is ours.
    template <class T>
    void race(const std::string &name, int64_t count, int64_t bytes, T *results,
              const std::vector<double> &expected, const std::vector<Contender> &contenders) {
        std::vector<double> best(contenders.size(), INFINITY);
        std::vector<bool> right;
        for (const Contender &contender : contenders)
            right.push_back(is_right(contender, results, expected));
        for (int round = 0; round < (quick ? 1 : 6); round++)
            for (size_t i = 0; i < contenders.size(); i++) {
                const int calls = round ? std::clamp(int(8000 / best[i]), 1, 1000) : 1;
                best[i] = std::min(best[i], microseconds(contenders[i], calls));
            }
        printf("%-32s 2^%-2d %9.2f us %7.1f GB/s%s", name.c_str(), int(std::log2(count)), best[0],
               bytes / best[0] / 1000, right[0] ? "" : " WRONG");
        for (size_t i = 1; i < contenders.size(); i++)
            printf(" | %s %9.2f us %5.2fx%s", contenders[i].name, best[i], best[i] / best[0],
                   right[i] ? "" : " WRONG");
        puts("");
        fflush(stdout);
        wrong += std::count(right.begin(), right.end(), false);
    }

    // No call can be quicker than this, which bounds the ratios on the smallest inputs.
    void empty_launch() {
        const Contender empty{"", [&] { do_nothing<<<1, 32, 0, stream>>>(); }};
        double best = INFINITY;
        for (int round = 0; round < 6; round++)
            best = std::min(best, microseconds(empty, quick ? 1 : 1000));
        printf("%-37s %9.2f us\n", "an empty kernel", best);
    }
};
