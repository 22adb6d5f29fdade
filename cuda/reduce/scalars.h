/* Small helpers on plain numbers, for the host and for kernels. */
#ifndef NADIR_REDUCE_SCALARS_H
#define NADIR_REDUCE_SCALARS_H

#include <math.h>
#include <stdbool.h>

#include "../lanes.h"

/* Every inlined and unrolled copy would keep a sanitizer's checks, or without the optimiser its
 * branches for other types, and one file would take minutes to compile. */
#if defined(NADIR_SANITIZED) || !(defined(__OPTIMIZE__) || defined(__CUDACC__))
#define INLINE static inline __attribute__((unused))
#undef LANES_UNROLL
#undef LANES_ROLLED
#define LANES_UNROLL
#define LANES_ROLLED
#else
#define INLINE LANE_FN
#endif
#define OUTLINED LANE_OUTLINED_FN
#ifdef __CUDACC__
#define CONSTANT_FN static __host__ __device__ __forceinline__ constexpr
#else
#define CONSTANT_FN INLINE
#endif

#define SIGN_BIT (UINT64_C(1) << 63)
#define QUIET_NAN UINT64_C(0x7ff8000000000000)
#define QUIET_NAN_F32 UINT32_C(0x7fc00000)

#define DEFINE_BIT_CAST(name, From, To) \
    INLINE To name(From from) {         \
        To to;                          \
        memcpy(&to, &from, sizeof to);  \
        return to;                      \
    }
DEFINE_BIT_CAST(as_f64, uint64_t, double)
DEFINE_BIT_CAST(f64_bits, double, uint64_t)
DEFINE_BIT_CAST(as_f32, uint32_t, float)
DEFINE_BIT_CAST(f32_bits, float, uint32_t)

/* Of a count. Small calls seldom need the division. */
CONSTANT_FN int64_t divide_up(int64_t a, int64_t b) {
    return a <= b ? a > 0 : a / b + (a % b != 0);
}

CONSTANT_FN int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

CONSTANT_FN int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

INLINE int log2_up(int64_t value) {
#ifdef __CUDACC__
    return value > 1 ? 64 - __clzll(value - 1) : 0;
#else
    return value > 1 ? 64 - __builtin_clzll((uint64_t)value - 1) : 0;
#endif
}

INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
#ifdef __CUDACC__
    return __umul64hi(a, b);
#else
    return (uint64_t)(__extension__(unsigned __int128) a * b >> 64);
#endif
}

/* These read the bits, as a GeForce card compares doubles slowly. Zero and subnormal numbers have
 * the exponent -1023, and infinity and NaN have 1024. */
INLINE int exponent_of(double value) { return (int)(f64_bits(value) >> 52 & 0x7ff) - 1023; }

INLINE bool is_finite(double value) { return exponent_of(value) < 1024; }

INLINE bool is_zero(double value) { return f64_bits(value) << 1 == 0; }

INLINE bool is_nan(double value) { return f64_bits(value) << 1 > UINT64_C(0x7ff) << 53; }

#endif
