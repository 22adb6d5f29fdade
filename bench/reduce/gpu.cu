// Times libnadir-reduce beside CUB, Thrust and, if it is installed, cuBLAS, and checks every
// contender's result against a plain loop on the host. Exits 1 if any is wrong.
//
// A time is the best of several rounds, taken in turns, of calls queued back to back on one stream.
// The peers' scratch memory is allocated beforehand. Thrust returns its result to the host, so its
// rows compare with a call that does so too.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <dlfcn.h>

#include <cstring>

#include "gpu_types.cuh"

namespace {

template <class T, class Sum> struct Product {
    const T *x, *y;
    __device__ Sum operator()(int i) const { return Sum(x[i]) * y[i]; }
};

struct Cublas {
    void *handle = nullptr;
    int (*dot)(void *, int, const float *, int, const float *, int, float *);
    int (*gemv)(void *, int, int, int, const float *, const float *, int, const float *, int,
                const float *, float *, int);

    void open(cudaStream_t stream) {
        void *library = nullptr;
        for (const char *name : {"libcublas.so.13", "libcublas.so.12", "libcublas.so"})
            library = library ? library : dlopen(name, RTLD_NOW);
        if (!library || ((int (*)(void **))dlsym(library, "cublasCreate_v2"))(&handle) != 0) {
            handle = nullptr;
            return;
        }
        constexpr int POINTER_MODE_DEVICE = 1;
        ((int (*)(void *, cudaStream_t))dlsym(library, "cublasSetStream_v2"))(handle, stream);
        ((int (*)(void *, int))dlsym(library, "cublasSetPointerMode_v2"))(handle,
                                                                          POINTER_MODE_DEVICE);
        dot = (decltype(dot))dlsym(library, "cublasSdot_v2");
        gemv = (decltype(gemv))dlsym(library, "cublasSgemv_v2");
    }
};

struct Bench : Rig {
    Cublas cublas;

    explicit Bench(bool quick) : Rig(quick) {
        if (!quick)
            cublas.open(stream);
    }

    template <class T, class Sum> void sum(const char *name, nadir_type type, int count) {
        const T *x = samples<T>(count);
        Sum *out = (Sum *)output;
        double expected = 0;
        for (int i = 0; i < count; i++)
            expected += sample<T>(i);
        auto ours = [&] { must(nadir_sum(reducer, type, x, count, out)); };
        auto cub = [&] {
            must(cub::DeviceReduce::Sum(scratch, scratch_bytes, x, out, count, stream));
        };
        race(name, count, count * sizeof(T), out, {expected}, {{"nadir", ours}, {"CUB", cub}});
    }

    void argmin(int count) {
        const float *x = samples<float>(count);
        int64_t *index = (int64_t *)output;
        float *value = (float *)(index + 1);
        int expected = 0;
        for (int i = 0; i < count; i++)
            expected = sample<float>(i) < sample<float>(expected) ? i : expected;
        auto ours = [&] { must(nadir_argmin(reducer, NADIR_F32, x, count, value, index)); };
        auto cub = [&] {
            must(cub::DeviceReduce::ArgMin(scratch, scratch_bytes, x, value, index, count, stream));
        };
        race("argmin f32", count, count * 4L, index, {double(expected)},
             {{"nadir", ours}, {"CUB", cub}});
    }

    template <class T, class Sum> void dot(const std::string &name, nadir_type type, int count) {
        const T *x = samples<T>(2L * count), *y = x + count;
        Sum *out = (Sum *)output;
        double expected = 0;
        for (int i = 0; i < count; i++)
            expected += double(sample<T>(i)) * sample<T>(count + i);
        auto products = thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                                        Product<T, Sum>{x, y});
        std::vector<Contender> contenders = {
            {"nadir", [&] { must(nadir_dot(reducer, type, x, y, count, out)); }},
            {"CUB", [&] {
                 must(cub::DeviceReduce::Sum(scratch, scratch_bytes, products, out, count, stream));
             }}};
        if constexpr (std::is_same_v<T, float>)
            if (cublas.handle)
                contenders.push_back(
                    {"cuBLAS", [&] { cublas.dot(cublas.handle, count, x, 1, y, 1, out); }});
        const int64_t bytes = 2L * count * sizeof(T);
        race(name, count, bytes, out, {expected}, contenders);

        must(cudaMallocHost(&out, sizeof *out));
        auto ours = [&] {
            must(nadir_dot(reducer, type, x, y, count, out));
            must(nadir_reducer_wait(reducer));
        };
        auto thrust = [&] {
            *out = thrust::inner_product(thrust::cuda::par.on(stream), x, x + count, y, Sum(0));
        };
        race(name + ", to the host", count, bytes, out, {expected},
             {{"nadir", ours}, {"Thrust", thrust}});
        must(cudaFreeHost(out));
    }

    nadir_reduction sum_request(const float *x, int rank, const int64_t *shape) {
        nadir_reduction request{};
        request.size = sizeof request;
        request.op = NADIR_SUM;
        request.x = {x, NADIR_F32, rank, shape, nullptr, {}};
        request.value.data = output;
        return request;
    }

    // Lengths are even from a half to one and a half of `mean`.
    void segments(int64_t count, int mean) {
        const float *x = samples<float>(count);
        float *out = (float *)output;
        std::vector<int64_t> offsets = {0};
        std::vector<double> expected;
        while (offsets.back() < count) {
            const int64_t first = offsets.back();
            offsets.push_back(std::min(count, first + mean / 2 + scramble(first) % (mean + 1)));
            expected.push_back(0);
            for (int64_t i = first; i < offsets.back(); i++)
                expected.back() += sample<float>(i);
        }
        int64_t *starts = upload(offsets);
        nadir_reduction request = sum_request(x, 1, &count);
        request.offsets = starts;
        request.segment_count = int64_t(expected.size());
        auto cub = [&] {
            must(cub::DeviceSegmentedReduce::Sum(scratch, scratch_bytes, x, out,
                                                 int(expected.size()), starts, starts + 1, stream));
        };
        race("segments of ~" + std::to_string(mean), count, count * 4, out, expected,
             {{"nadir", [&] { must(nadir_reduce(reducer, &request)); }}, {"CUB", cub}});
        must(cudaFree(starts));
    }

    void matrix(int count, int columns, int32_t axis) {
        const float *x = samples<float>(count);
        float *out = (float *)output;
        const int rows = count / columns;
        const int64_t shape[] = {rows, columns};
        std::vector<double> expected(shape[1 - axis]);
        std::vector<int> offsets = {0};
        for (int row = 0; row < rows; offsets.push_back(++row * columns))
            for (int column = 0; column < columns; column++)
                expected[axis ? row : column] += sample<float>(row * columns + column);
        std::vector<float> factors(shape[axis] + 1, 1);
        factors.back() = 0;
        int *starts = upload(offsets);
        float *ones = upload(factors), *zero = ones + shape[axis];

        nadir_reduction request = sum_request(x, 2, shape);
        request.axes = &axis;
        request.axis_count = 1;
        std::vector<Contender> contenders = {
            {"nadir", [&] { must(nadir_reduce(reducer, &request)); }}};
        if (axis == 1)
            contenders.push_back({"CUB", [&] {
                                      must(cub::DeviceSegmentedReduce::Sum(scratch, scratch_bytes,
                                                                           x, out, rows, starts,
                                                                           starts + 1, stream));
                                  }});
        if (cublas.handle) // it is column-major, so summing rows is its transposed case
            contenders.push_back({"cuBLAS", [&] {
                                      cublas.gemv(cublas.handle, axis, columns, rows, ones, x,
                                                  columns, ones, 1, zero, out, 1);
                                  }});
        race(axis ? "rows of " + std::to_string(columns) : std::to_string(columns) + " columns",
             count, count * 4L, out, expected, contenders);
        must(cudaFree(starts));
        must(cudaFree(ones));
    }

    // A stride of 0 gives more than 2^32 elements without the memory for them.
    void broadcast_ones(int64_t count) {
        int64_t *one = upload(std::vector<int64_t>{1});
        const int64_t stride = 0;
        nadir_reduction request = sum_request(nullptr, 1, &count);
        request.x = {one, NADIR_I64, 1, &count, &stride, {}};
        const bool right = is_right({"nadir", [&] { must(nadir_reduce(reducer, &request)); }},
                                    (int64_t *)output, {double(count)});
        printf("sum of %lld broadcast ones: %s\n", (long long)count, right ? "right" : "WRONG");
        wrong += !right;
        must(cudaFree(one));
    }
};

} // namespace

int main(int argc, char **argv) {
    const bool quick = argc == 2 && strcmp(argv[1], "--quick") == 0;
    if (argc > 1 && !quick)
        give_up("usage: reduce-gpu [--quick]");
    cudaDeviceProp card;
    must(cudaGetDeviceProperties(&card, 0));
    Bench bench(quick);
    printf("%s, CUB %d.%d.%d, %s cuBLAS. A ratio above 1 means that nadir is faster.\n", card.name,
           CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION,
           bench.cublas.handle ? "with" : "without");

    bench.empty_launch();
    using List = std::vector<int>;
    const List powers = quick ? List{10, 15} : List{10, 14, 16, 18, 20, 22, 24, 28};
    for (int power : powers)
        bench.sum<float, float>("sum f32", NADIR_F32, 1 << power);
    for (int power : powers)
        bench.argmin(1 << power);
    for (int power : powers)
        bench.dot<float, float>("dot f32", NADIR_F32, 1 << power);
    for (int power : quick ? List{12} : List{14, 20, 24, 26})
        race_every_type(bench, 1 << power);

    const int count = quick ? 1 << 13 : 1 << 26;
    for (int mean : quick ? List{16, 2048} : List{4, 16, 64, 256, 1024, 1 << 14, 1 << 22})
        bench.segments(count, mean);
    for (int32_t axis : {1, 0})
        for (int columns : quick ? List{32} : List{4, 32, 256, 1 << 13, 1 << 22})
            bench.matrix(count, columns, axis);
    bench.broadcast_ones(quick ? 100000 : 10000000000);

    nadir_reducer_close(bench.reducer);
    printf("%d wrong\n", bench.wrong);
    return bench.wrong != 0;
}
