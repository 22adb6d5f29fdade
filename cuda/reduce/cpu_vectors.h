/* Vectors as wide as the registers of the instruction set being compiled for. Only what compilers
 * cannot find by themselves is spelled out here. */
#ifndef NADIR_REDUCE_CPU_VECTORS_H
#define NADIR_REDUCE_CPU_VECTORS_H

#include "plan.h"

#if defined(__AVX512F__)
#include <immintrin.h>
#define VECTOR_BYTES 64
#define lesser_f32 _mm512_min_ps
#define lesser_f64 _mm512_min_pd
#define widen_floats(from) _mm512_cvtps_pd(_mm256_loadu_ps(from))
#define any_lane(mask) _mm512_test_epi32_mask((__m512i)(mask), (__m512i)(mask))
#elif defined(__AVX2__)
#include <immintrin.h>
#define VECTOR_BYTES 32
#define lesser_f32 _mm256_min_ps
#define lesser_f64 _mm256_min_pd
#define widen_floats(from) _mm256_cvtps_pd(_mm_loadu_ps(from))
#define any_lane(mask) _mm256_movemask_epi8((__m256i)(mask))
#elif defined(__SSE2__)
#include <emmintrin.h>
#define VECTOR_BYTES 16
#define lesser_f32 _mm_min_ps
#define lesser_f64 _mm_min_pd
#define widen_floats(from) _mm_cvtps_pd((__m128)_mm_loadl_epi64((const __m128i_u *)(from)))
#define any_lane(mask) _mm_movemask_epi8((__m128i)(mask))
#elif defined(__aarch64__)
#include <arm_neon.h>
#define VECTOR_BYTES 16
#define lesser_f32 vminq_f32
#define lesser_f64 vminq_f64
#define widen_floats(from) vcvt_f64_f32(vld1_f32(from))
#define any_lane(mask) vmaxvq_u32((uint32x4_t)(mask))
#else
#error "libnadir-reduce builds for x86-64 and aarch64"
#endif

/* Stops the compiler from putting off the work that gives this vector. */
#ifdef __aarch64__
#define KEEP_IN_REGISTER(vector) __asm__ volatile("" : "+w"(vector))
#else
#define KEEP_IN_REGISTER(vector) __asm__ volatile("" : "+v"(vector))
#endif

#endif
