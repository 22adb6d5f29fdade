// Your own operators, called from the host: a nonce search, an inner product of Thrust vectors, and
// the widest gap in each row of a matrix. There is no kernel or buffer to manage.
#include <cstdio>
#include <thrust/device_vector.h>

#include "host_reduce.cuh"
#include "searcher.cuh"

// A toy, whose best nonce is the header.
struct Score {
    uint64_t header;
    __device__ uint32_t operator()(uint64_t nonce) const { return uint32_t(nonce ^ header); }
};

int main() {
    nadir::Searcher<Score> searcher;
    const nadir_search_result &found = searcher.run({1000, 3, 50000}, Score{4321});
    printf("nonce %u is the best of %u hits\n", 1000 + found.min_offset, found.hit_count);

    const thrust::device_vector<float> x{0.5F, 2, 8, 1, 7, 3};
    printf("x.x is %g\n", nadir::inner_product(x.begin(), x.end(), x.begin(), 0));

    thrust::device_vector<float> gaps(2);
    nadir::Context context;
    nadir::reduce_axes(
        context, {2, 3}, {1},
        [x = x.begin()] __device__(int64_t element, int64_t) {
            return float2{x[element], x[element]};
        },
        float2{INFINITY, -INFINITY},
        [] __device__(float2 a, float2 b) {
            return float2{fminf(a.x, b.x), fmaxf(a.y, b.y)};
        },
        [gaps = gaps.begin()] __device__(int64_t row, float2 ends, int64_t) {
            gaps[row] = ends.y - ends.x;
        });
    printf("the rows span %g and %g\n", float(gaps[0]), float(gaps[1]));
}
