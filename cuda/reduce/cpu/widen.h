/* Loads a vector's worth of elements as lanes of a wider type. Nothing is read past the last. */
#ifndef NADIR_REDUCE_CPU_WIDEN_H
#define NADIR_REDUCE_CPU_WIDEN_H

#include "vectors.h"

#if defined(LANES_AVX512)
#define LOW_128(x) _mm512_castsi512_si128((__m512i)(x))
#define LOW_HALF(x) _mm512_castsi512_si256((__m512i)(x))
#define FROM_128 _mm512_castsi128_si512
#elif defined(LANES_AVX2)
#define LOW_128(x) _mm256_castsi256_si128((__m256i)(x))
#define LOW_HALF LOW_128
#define FROM_128 _mm256_castsi128_si256
#else
#define FROM_128
#endif

/* `bytes` is a constant power of two. What follows them in the vector is unspecified. */
INLINE vector load_low(const char *from, int bytes) {
    if (bytes == LANE_BYTES)
        return load(from);
#if defined(LANES_AVX512)
    if (bytes == 32)
        return (vector)_mm512_castsi256_si512(_mm256_loadu_si256((const void *)from));
#endif
    uint64_t word = 0;
    memcpy(&word, from, bytes < 8 ? bytes : 8);
#ifdef X86
    return (vector)FROM_128(bytes == 16  ? _mm_loadu_si128((const void *)from)
                            : bytes == 8 ? _mm_loadl_epi64((const void *)from)
                                         : _mm_cvtsi32_si128((int)word));
#else
    return (vector){word};
#endif
}

/* A vector of every other element. Its two loads overlap by one, to end with the last. */
INLINE vector load_every_other(int width, const char *from) {
    const vector low = load(from);
    const vector high = load(from + LANE_BYTES - width);
#ifdef X86
    /* These pack each 16 bytes of the two into 8, side by side. */
    const vector packed =
        width == 1   ? X86_PAIR(packus_epi16, (v16)low & 0xff, (v16)high >> 8)
        : width == 2 ? X86_PAIR(packs_epi32, (vi32)((v32)low << 16) >> 16, (vi32)high >> 16)
        : width == 4 ? (vector)X86(shuffle_ps)((vf32)low, (vf32)high, 0xd8)
                     : (vector)X86(shuffle_pd)((vf64)low, (vf64)high, 0xaa >> (8 - LANES64));
#endif
#if defined(LANES_AVX512)
    return (vector){packed[0], packed[2], packed[4], packed[6],
                    packed[1], packed[3], packed[5], packed[7]};
#elif defined(LANES_AVX2)
    return (vector)_mm256_permute4x64_epi64((__m256i)packed, 0xd8);
#elif defined(LANES_SSE2)
    return packed;
#else
    const uint8x16_t a = (uint8x16_t)low;
    const uint8x16_t b = (uint8x16_t)exchange(high, width);
    return width == 1   ? (vector)vuzp1q_u8(a, b)
           : width == 2 ? (vector)vuzp1q_u16((uint16x8_t)a, (uint16x8_t)b)
           : width == 4 ? (vector)vuzp1q_u32((uint32x4_t)a, (uint32x4_t)b)
                        : (vector)vuzp1q_u64((uint64x2_t)a, (uint64x2_t)b);
#endif
}

/* Under 8 bytes. */
INLINE uint64_t load_few_bytes(const char *from, ptrdiff_t bytes) {
    uint32_t ends[2];
    if (bytes >= 4) {
        memcpy(&ends[0], from, 4);
        memcpy(&ends[1], from + bytes - 4, 4);
        return ends[0] | (uint64_t)ends[1] << 8 * (bytes - 4);
    }
    const uint8_t *byte = (const uint8_t *)from;
    return bytes ? byte[0] | (uint64_t)byte[bytes / 2] << 8 * (bytes / 2) |
                       (uint64_t)byte[bytes - 1] << 8 * (bytes - 1)
                 : 0;
}

/* Up to a vector of elements of `width`, and then zeros. */
INLINE vector load_part(int width, const char *from, int count) {
    const ptrdiff_t bytes = (ptrdiff_t)count * width;
#if defined(LANES_AVX512)
    return (vector)_mm512_maskz_loadu_epi8(bytes < 64 ? (UINT64_C(1) << bytes) - 1 : UINT64_MAX,
                                           from);
#elif defined(LANES_AVX2)
    const vector words =
        (vector)_mm256_maskload_epi32((const int *)from, (__m256i)first_bytes(bytes));
    if (width >= 4 || bytes % 4 == 0)
        return words;
    const ptrdiff_t whole = bytes & ~3;
    const vector rest = splat(4, load_few_bytes(from + whole, bytes & 3));
    return words | (rest & first_bytes(bytes) & ~first_bytes(whole));
#else
    return bytes == 16  ? load(from)
           : bytes >= 8 ? (vector){load_low(from, 8)[0], load_few_bytes(from + 8, bytes - 8)}
                        : (vector){load_few_bytes(from, bytes)};
#endif
}

#if LANE_BYTES == 16
/* Interleaves the lanes of the low halves. */
INLINE vector zip_low(int width, vector a, vector b) {
#ifdef X86
    return width == 1   ? X86_PAIR(unpacklo_epi8, a, b)
           : width == 2 ? X86_PAIR(unpacklo_epi16, a, b)
                        : X86_PAIR(unpacklo_epi32, a, b);
#else
    return width == 1   ? (vector)vzip1q_u8((uint8x16_t)a, (uint8x16_t)b)
           : width == 2 ? (vector)vzip1q_u16((uint16x8_t)a, (uint16x8_t)b)
                        : (vector)vzip1q_u32((uint32x4_t)a, (uint32x4_t)b);
#endif
}
#endif

/* The low lanes of an integer `type`, as lanes of `width`. */
INLINE vector widen_integers(int type, int width, vector x) {
    const int narrow = type_bytes(type);
#if LANE_BYTES > 16
#define EXTEND(from, to, part)                                           \
    (type_is_signed(type) ? (vector)X86(cvtepi##from##_epi##to)(part(x)) \
                          : (vector)X86(cvtepu##from##_epi##to)(part(x)))
    return narrow == width ? x
           : width == 2    ? EXTEND(8, 16, LOW_HALF)
           : width == 4    ? (narrow == 1 ? EXTEND(8, 32, LOW_128) : EXTEND(16, 32, LOW_HALF))
           : narrow == 1   ? EXTEND(8, 64, LOW_128)
           : narrow == 2   ? EXTEND(16, 64, LOW_128)
                           : EXTEND(32, 64, LOW_HALF);
#else
    LANES_UNROLL
    for (int step = 1; step < 8; step *= 2)
        if (step >= narrow && step < width)
            x = zip_low(step, x,
                        type_is_signed(type) ? below(signed_type(step), x, (vector){0})
                                             : (vector){0});
    return x;
#endif
}

INLINE vector widen_f16(vector x) {
#if LANE_BYTES > 16
    return (vector)X86(cvtph_ps)(LOW_HALF(x));
#elif defined(LANES_NEON)
    return (vector)vcvt_f32_f16((float16x4_t)vget_low_u64((uint64x2_t)x));
#else
    /* A subnormal number is the difference of two normal ones. */
    const v32 halves = (v32)widen_integers(NADIR_U16, 4, x);
    const v32 size = (halves & 0x7fff) << 13;
    const v32 normal = size + (112 << 23) + ((v32)((vi32)size >= 31 << 23) & 112 << 23);
    const vector subnormal = (vector)((vf32)(size + (113 << 23)) - 0x1p-14F);
    return choose((vector)((vi32)size < 1 << 23), subnormal, (vector)normal) |
           (vector)(halves >> 15 << 31);
#endif
}

INLINE vector widen_f32(vector x) {
#if defined(LANES_AVX512)
    return (vector)_mm512_cvtps_pd((__m256)LOW_HALF(x));
#elif defined(LANES_AVX2)
    return (vector)_mm256_cvtps_pd((__m128)LOW_HALF(x));
#elif defined(LANES_SSE2)
    return (vector)_mm_cvtps_pd((__m128)x);
#else
    return (vector)vcvt_f64_f32(vget_low_f32((float32x4_t)x));
#endif
}

/* The upper and the lower 32 bits of 64-bit integers, as doubles that add up to them. */
INLINE vf64 upper_part(int type, vector x) {
    const double bias = type == NADIR_I64 ? 0x1p63 : 0;
    return (vf64)((x ^ (type == NADIR_I64 ? SIGN_BIT : 0)) >> 32 | f64_bits(0x1p84)) -
           (0x1p84 + bias);
}

INLINE vf64 lower_part(vector x) { return (vf64)((x & UINT32_MAX) | f64_bits(0x1p52)) - 0x1p52; }

/* Of signed 128-bit integers. */
INLINE vf64 double_word_value(vector low, vector high) {
    const vector carried = high + (low >> 63); /* so that `low` can be taken as signed */
    return (upper_part(NADIR_I64, carried) + lower_part(carried)) * 0x1p64 +
           (upper_part(NADIR_I64, low) + lower_part(low));
}

/* `zero_point` is taken from integers under 64 bits. */
INLINE vector widen(int from, int to, vector x, int zero_point) {
    const int width = type_bytes(to);
    if (type_is_float(from)) {
        x = from == NADIR_F16    ? widen_f16(x)
            : from == NADIR_BF16 ? (vector)((v32)widen_integers(NADIR_U16, 4, x) << 16)
                                 : x;
        return to == NADIR_F64 && from != NADIR_F64 ? widen_f32(x) : x;
    }
    if (to == NADIR_F64 && type_bytes(from) == 8)
        return (vector)(upper_part(from, x) + lower_part(x));
    if (from == NADIR_BOOL)
        x = ~equal(NADIR_U8, x, (vector){0}) & splat(1, 1);
    x = widen_integers(from, width, x);
    if (to == NADIR_F64)
        return (vector)((vf64)(x + f64_bits(ROUNDER)) - (ROUNDER + zero_point));
    x = subtract(signed_type(width), x, splat(width, (uint64_t)zero_point));
    return to == NADIR_F32 ? (vector) __builtin_convertvector((vi32)x, vf32) : x;
}

/* Stands for a count that fills the vector. */
enum { ALL_LANES = -1 };

/* The elements for `count` lanes of `to`, still as they are stored. */
INLINE vector load_for(int from, int to, const char *at, int count) {
    return count == ALL_LANES ? load_low(at, lanes_of(to) * type_bytes(from))
                              : load_part(type_bytes(from), at, count);
}

INLINE vector load_as(int from, int to, const char *at, int count) {
#ifdef LANES_AVX2 /* gcc makes one instruction only of this form, and Zen 3 takes twice as long \
                     over two */
    if (from == NADIR_F32 && to == NADIR_F64 && count == ALL_LANES)
        return (vector)_mm256_cvtps_pd(_mm_loadu_ps((const float *)at));
#endif
    return widen(from, to, load_for(from, to, at, count), 0);
}

/* The mask of `count` lanes. */
INLINE vector lanes_in(int type, int count) {
    return count == ALL_LANES ? ~(vector){0} : first_bytes((ptrdiff_t)count * type_bytes(type));
}

/* Tells the compiler that a count is not ALL_LANES. */
INLINE int some_lanes(int64_t count) { return (int)count & 0xff; }

#endif
