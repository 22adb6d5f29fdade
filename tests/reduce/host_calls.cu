// host_reduce.cuh and searcher.cuh, against Thrust and loops on the host. With an argument, it
// makes that mistake instead, and prints what CUDA then says.
#include <cuda_fp16.h>
#include <numeric>
#include <random>
#include <string>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include "check.h"
#include "host_reduce.cuh"
#include "searcher.cuh"

__host__ __device__ uint64_t mixed(uint64_t a, uint64_t b) {
    const uint64_t product = (a * 0x9e3779b97f4a7c15 + b + 1) * 0xd6e8feb86659fd93;
    return product ^ product >> 29;
}

// Shows any term that is missed, repeated or misplaced, and an init that joins more than once.
struct Tally {
    uint64_t sum = 0;
    int64_t terms = 0, inits = 0, finishes = 0;

    bool operator==(const Tally &other) const { return memcmp(this, &other, sizeof other) == 0; }
    __host__ __device__ Tally operator+(const Tally &other) const {
        return {sum + other.sum, terms + other.terms, inits + other.inits};
    }
};

struct Map {
    __host__ __device__ Tally operator()(int64_t element, int64_t position) const {
        return {mixed(element, position), 1};
    }
};

struct Finish {
    Tally *results;
    __device__ void operator()(int64_t result, Tally total, int64_t count) const {
        total.finishes = results[result].finishes + (count == total.terms ? 1 : 100);
        results[result] = total;
    }
};

constexpr Tally INIT{7, 0, 1};

template <class Call> void check_tallies(thrust::host_vector<Tally> expected, Call call) {
    thrust::device_vector<Tally> results(expected.size());
    call(Finish{results.data().get()});
    for (Tally &tally : expected)
        tally.finishes = 1;
    CHECK(thrust::host_vector<Tally>(results) == expected);
}

void check_axes(nadir::Context &context, const std::vector<int64_t> &shape, unsigned mask) {
    std::vector<int> axes;
    int64_t results = 1, elements = 1;
    for (int axis = 0; axis < int(shape.size()); axis++) {
        elements *= shape[axis];
        results *= mask >> axis & 1 ? 1 : shape[axis];
        if (mask >> axis & 1)
            axes.push_back(axis % 2 ? axis - int(shape.size()) : axis);
    }
    thrust::host_vector<Tally> expected(results, INIT);
    for (int64_t element = 0; element < elements; element++) {
        int64_t index[2] = {}, weight[2] = {1, 1}, rest = element;
        for (int axis = int(shape.size()) - 1; axis >= 0; rest /= shape[axis--]) {
            index[mask >> axis & 1] += rest % shape[axis] * weight[mask >> axis & 1];
            weight[mask >> axis & 1] *= shape[axis];
        }
        expected[index[0]] = expected[index[0]] + Map{}(element, index[1]);
    }
    check_tallies(expected, [&](Finish finish) {
        nadir::reduce_axes(context, shape, axes, Map{}, INIT, cuda::std::plus<Tally>{}, finish);
    });
}

void check_segments(nadir::Context &context, const thrust::host_vector<int> &offsets) {
    thrust::host_vector<Tally> expected(offsets.size() - 1, INIT);
    for (size_t segment = 0; segment < expected.size(); segment++)
        for (int element = offsets[segment]; element < offsets[segment + 1]; element++)
            expected[segment] = expected[segment] + Map{}(element, element - offsets[segment]);
    const thrust::device_vector<int> on_device = offsets;
    check_tallies(expected, [&](Finish finish) {
        nadir::reduce_segments(context, on_device.begin(), expected.size(), Map{}, INIT,
                               cuda::std::plus<Tally>{}, finish);
    });
}

void check_shapes(nadir::Context &context) {
    for (const std::vector<int64_t> &shape : std::vector<std::vector<int64_t>>{{},
                                                                               {1},
                                                                               {300001},
                                                                               {3, 0, 2},
                                                                               {40000, 3},
                                                                               {5, 20011},
                                                                               {301, 270},
                                                                               {7, 1, 130, 9},
                                                                               {2, 3, 2, 5, 33}})
        for (unsigned mask = 0; mask < 1U << shape.size(); mask++)
            check_axes(context, shape, mask);
    std::mt19937 random(1);
    for (const int longest_log2 : {1, 6, 10, 14, 19}) {
        thrust::host_vector<int> offsets(1, longest_log2);
        while (offsets.back() < 600000 && offsets.size() < 9000)
            offsets.push_back(offsets.back() + int(random() % (2U << random() % longest_log2)));
        check_segments(context, offsets);
    }
    check_segments(context, thrust::host_vector<int>(3, 5));
    for (const std::vector<int> &axes : {std::vector{2}, {0, -2}}) {
        try {
            nadir::reduce_axes(context, {2, 2}, axes, Map{}, INIT, cuda::std::plus<Tally>{},
                               Finish{});
            CHECK(!"a bad axis is refused");
        } catch (const std::invalid_argument &) {
        }
    }
}

void check_thrust_shapes(nadir::Context &context) {
    thrust::host_vector<int8_t> bytes(70001);
    std::generate(bytes.begin(), bytes.end(), std::mt19937(2));
    const thrust::device_vector<int8_t> x = bytes;
    CHECK(nadir::inner_product(x.begin(), x.end() - 1, x.rbegin(), 5) ==
          std::inner_product(bytes.begin(), bytes.end() - 1, bytes.rbegin(), 5));
    CHECK(nadir::inner_product(context, x.begin(), x.begin(), x.begin(), 5) == 5);

    const thrust::device_vector<float> halves(3, 0.5F);
    const float *raw = halves.data().get();
    CHECK(nadir::inner_product(raw, raw + 3, halves.begin(), 0) == 0.75F);

    const thrust::device_vector<__half> narrow(3, __half(0.5F));
    CHECK(nadir::inner_product(narrow.begin(), narrow.end(), narrow.begin(), 0) == 0.75F);

    const thrust::counting_iterator<int> counter(-9);
    const cuda::maximum<int> greater;
    const cuda::std::minus<int> minus;
    CHECK(nadir::inner_product(x.begin(), x.end(), counter, -999, greater, minus) ==
          thrust::inner_product(x.begin(), x.end(), counter, -999, greater, minus));

    using Pair = thrust::tuple<int, int>;
    const auto pairs = thrust::make_zip_iterator(x.begin(), counter + 9);
    const Pair least = nadir::transform_reduce(
        context, pairs, pairs + x.size(),
        [] __device__(thrust::tuple<int8_t, int> pair) { return Pair(pair); }, Pair(999, 0),
        cuda::minimum<Pair>{});
    CHECK(thrust::get<1>(least) == std::min_element(bytes.begin(), bytes.end()) - bytes.begin());
}

void check_graph() {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CHECK(cudaStreamCreate(&stream) == cudaSuccess);
    nadir::Context context(stream);
    thrust::device_vector<Tally> result(1);
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    nadir::reduce_axes(context, {50000}, {0}, Map{}, INIT, cuda::std::plus<Tally>{},
                       Finish{result.data().get()});
    CHECK(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    CHECK(cudaGraphInstantiate(&replay, graph) == cudaSuccess);
    for (int i = 0; i < 3; i++)
        CHECK(cudaGraphLaunch(replay, stream) == cudaSuccess);
    const Tally tally = result[0];
    CHECK(tally.terms == 50000 && tally.finishes == 3);
}

struct Score {
    uint64_t header;
    __host__ __device__ uint64_t operator()(uint64_t nonce) const { return mixed(header, nonce); }
};

void check_searcher() {
    nadir::Searcher<Score, 64> searcher;
    const nadir_search_range ranges[] = {{~0ULL << 40, ~0ULL >> 9, 100003}, {5, ~0ULL, 1}};
    for (const unsigned slot : {0, 1})
        searcher.start(slot, ranges[slot], {slot});
    for (const unsigned slot : {1, 0}) {
        std::vector<uint32_t> hits;
        uint64_t least = ~0ULL;
        for (uint32_t offset = 0; offset < ranges[slot].count; offset++) {
            const uint64_t score = Score{slot}(ranges[slot].first_nonce + offset);
            least = std::min(least, score);
            if (score <= ranges[slot].bound)
                hits.push_back(offset);
        }
        const nadir_search_result &result = searcher.wait(slot);
        CHECK(result.min_score == least && result.hit_count == hits.size());
        CHECK(std::is_permutation(hits.begin(), hits.end(), result.hits));
    }
}

void make_mistake(const std::string &mistake) {
    nadir::Context context;
    const thrust::device_vector<int> offsets{0, 3, 1, 4};
    thrust::device_vector<char> bytes(sizeof(nadir_search_result) + 4096);
    const auto address = uint64_t(bytes.data().get());
    const nadir_search_memory memory{address + 4096, address, address + 16};
    const nadir_search_range range{0, 0, mistake == "count" ? 0xfffffff0 : 1000U};
    const dim3 grid(2, mistake == "grid" ? 2 : 1);
    nadir::search_kernel<128>
        <<<grid, mistake == "block" ? 64 : 128>>>(range, memory, nullptr, Score{});
    if (mistake == "offsets")
        nadir::reduce_segments(context, offsets.begin(), 3, Map{}, INIT, cuda::std::plus<Tally>{},
                               Finish{(Tally *)memory.result});
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    fflush(stdout);
    _Exit(0); // freeing would fail too
}

int main(int argc, char **argv) {
    if (argc > 1)
        make_mistake(argv[1]);
    nadir::Context context;
    check_shapes(context);
    check_thrust_shapes(context);
    check_graph();
    check_searcher();
    puts("passed");
}
