// What the C++ calls from the host throw when the CUDA runtime fails.
#pragma once

#include <stdexcept>

namespace nadir {

struct CudaError : std::runtime_error {
    cudaError_t code;
    explicit CudaError(cudaError_t code) : runtime_error(cudaGetErrorString(code)), code(code) {}
};

namespace detail {

inline void check(cudaError_t code) {
    if (code != cudaSuccess)
        throw CudaError(code);
}

} // namespace detail
} // namespace nadir
