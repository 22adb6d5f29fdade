/* Arithmetic on the vectors of lanes.h, for lanes of each numeric type. Every `type` and `width`
 * here is a constant, so each call comes to one or a few instructions. A mask has all the bits of
 * a lane set, or none. */
#ifndef NADIR_REDUCE_CPU_VECTORS_H
#define NADIR_REDUCE_CPU_VECTORS_H

#include "../elementary.h"
#include "../numbers.h"

typedef v64 vector;
typedef int8_t vi8 __attribute__((vector_size(LANE_BYTES)));
typedef int16_t vi16 __attribute__((vector_size(LANE_BYTES)));
typedef uint16_t v16 __attribute__((vector_size(LANE_BYTES)));
typedef int32_t vi32 __attribute__((vector_size(LANE_BYTES)));
typedef int64_t vi64 __attribute__((vector_size(LANE_BYTES)));
typedef float vf32 __attribute__((vector_size(LANE_BYTES)));

#if defined(LANES_AVX512)
#define X86(name) _mm512_##name
typedef __m512i x86_vector;
#elif defined(LANES_AVX2)
#define X86(name) _mm256_##name
typedef __m256i x86_vector;
#elif defined(LANES_SSE2)
#define X86(name) _mm_##name
typedef __m128i x86_vector;
#endif
#define X86_PAIR(name, a, b) ((vector)X86(name)((x86_vector)(a), (x86_vector)(b)))

enum { CACHE_LINE = 64 };

CONSTANT_FN int lanes_of(int type) { return LANE_BYTES / type_bytes(type); }

CONSTANT_FN int signed_type(int width) {
    return width == 1 ? NADIR_I8 : width == 2 ? NADIR_I16 : width == 4 ? NADIR_I32 : NADIR_I64;
}

CONSTANT_FN int unsigned_type(int width) { return signed_type(width) + 1; }

CONSTANT_FN uint64_t sign_bit(int width) { return UINT64_C(1) << (8 * width - 1); }

INLINE vector load(const void *from) {
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(void *to, vector value) { memcpy(to, &value, sizeof value); }

INLINE vector splat(int width, uint64_t bits) {
    return width == 1   ? (vector)((v8){0} + (uint8_t)bits)
           : width == 2 ? (vector)((v16){0} + (uint16_t)bits)
           : width == 4 ? (vector)v32_splat((uint32_t)bits)
                        : v64_splat(bits);
}

INLINE vector splat_real(int type, double value) {
    return type == NADIR_F32 ? splat(4, f32_bits((float)value)) : splat(8, f64_bits(value));
}

/* `result` gets `a OP b` in lanes of `type`. Integer lanes are the four types named. */
#define LANEWISE(type, a, OP, b, Bytes, Shorts, Words, Longs)     \
    ((type) == NADIR_F32     ? (vector)((vf32)(a)OP(vf32)(b))     \
     : (type) == NADIR_F64   ? (vector)((vf64)(a)OP(vf64)(b))     \
     : type_bytes(type) == 1 ? (vector)((Bytes)(a)OP(Bytes)(b))   \
     : type_bytes(type) == 2 ? (vector)((Shorts)(a)OP(Shorts)(b)) \
     : type_bytes(type) == 4 ? (vector)((Words)(a)OP(Words)(b))   \
                             : (vector)((Longs)(a)OP(Longs)(b)))

INLINE vector add(int type, vector a, vector b) {
    return LANEWISE(type, a, +, b, v8, v16, v32, v64);
}

INLINE vector subtract(int type, vector a, vector b) {
    return LANEWISE(type, a, -, b, v8, v16, v32, v64);
}

INLINE vector multiply(int type, vector a, vector b) {
    return LANEWISE(type, a, *, b, v8, v16, v32, v64);
}

INLINE vector equal(int type, vector a, vector b) {
    return LANEWISE(type, a, ==, b, v8, v16, v32, v64);
}

/* These two take integers as signed. */
INLINE vector below(int type, vector a, vector b) {
    return LANEWISE(type, a, <, b, vi8, vi16, vi32, vi64);
}

INLINE vector at_most(int type, vector a, vector b) {
    return LANEWISE(type, a, <=, b, vi8, vi16, vi32, vi64);
}

/* Where either is NaN. */
INLINE vector unordered(int type, vector a, vector b) {
#if defined(LANES_AVX2)
    return type == NADIR_F32 ? (vector)_mm256_cmp_ps((vf32)a, (vf32)b, _CMP_UNORD_Q)
                             : (vector)_mm256_cmp_pd((vf64)a, (vf64)b, _CMP_UNORD_Q);
#else
    return ~(equal(type, a, a) & equal(type, b, b));
#endif
}

INLINE vector choose(vector mask, vector yes, vector no) {
#if defined(LANES_AVX2)
    return (vector)_mm256_blendv_ps((vf32)(no), (vf32)(yes), (vf32)(mask));
#else
    return (mask & yes) | (~mask & no);
#endif
}

/* For masks of lanes that may be under 32 bits. */
INLINE vector choose_bytes(vector mask, vector yes, vector no) {
#if defined(LANES_AVX2)
    return (vector)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
#else
    return choose(mask, yes, no);
#endif
}

/* a < b ? a : b, so `b` where either is NaN. */
INLINE vector lesser(int type, vector a, vector b) {
#ifdef X86
    if (type_is_float(type))
        return type == NADIR_F32 ? (vector)X86(min_ps)((vf32)a, (vf32)b)
                                 : (vector)X86(min_pd)((vf64)a, (vf64)b);
    if (type_bytes(type) == 2)
        return X86_PAIR(min_epi16, a, b);
#endif
#if LANE_BYTES > 16
    if (type_bytes(type) < 8)
        return type_bytes(type) == 1 ? X86_PAIR(min_epi8, a, b) : X86_PAIR(min_epi32, a, b);
#endif
#if defined(LANES_AVX512)
    return X86_PAIR(min_epi64, a, b);
#elif defined(LANES_NEON)
    if (!type_is_float(type) && type_bytes(type) < 8)
        return type_bytes(type) == 1   ? (vector)vminq_s8((int8x16_t)a, (int8x16_t)b)
               : type_bytes(type) == 2 ? (vector)vminq_s16((int16x8_t)a, (int16x8_t)b)
                                       : (vector)vminq_s32((int32x4_t)a, (int32x4_t)b);
#endif
    return choose(below(type, a, b), a, b);
}

INLINE vector absolute(int type, vector x) {
    const int width = type_bytes(type);
    if (type_is_float(type))
        return x & ~splat(width, sign_bit(width));
    const vector negative = below(type, x, (vector){0});
    return subtract(type, x ^ negative, negative);
}

INLINE vf64 square_root(vf64 x) {
#ifdef X86
    return (vf64)X86(sqrt_pd)(x);
#else
    return (vf64)vsqrtq_f64((float64x2_t)x);
#endif
}

/* a * b + c for products that are exact, so that fusing them changes no bit. */
INLINE vector add_exact_product(vector a, vector b, vector c) {
#if defined(__FMA__) && !defined(LANES_INTRINSICS)
    return (vector)X86(fmadd_pd)((vf64)a, (vf64)b, (vf64)c);
#else
    return (vector)((vf64)a * (vf64)b + (vf64)c);
#endif
}

/* a + b. Zen has separate adders and multipliers, and this gives work to the second kind. */
INLINE vf64 add_by_multiplier(vf64 a, vf64 b) {
#if defined(__FMA__) && !defined(LANES_INTRINSICS)
    vf64 one = vf64_splat(1);
    __asm__("" : "+v"(one)); /* or the compiler would make it an addition again */
    return (vf64)X86(fmadd_pd)(a, one, b);
#else
    return a + b;
#endif
}

/* Of 64-bit lanes that hold numbers of `type`, which has 32 bits. */
INLINE vector multiply_words(int type, vector a, vector b) {
#ifdef X86
    if (type == NADIR_U32)
        return X86_PAIR(mul_epu32, a, b);
#endif
#if LANE_BYTES > 16
    return X86_PAIR(mul_epi32, a, b);
#endif
    (void)type;
    return a * b;
}

/* Each 32-bit lane gets the sum of its two 16-bit lanes' signed products. */
INLINE vector add_product_pairs(vector a, vector b) {
#ifdef X86
    return X86_PAIR(madd_epi16, a, b);
#else
    return (vector)vpaddq_s32(vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b)),
                              vmull_high_s16((int16x8_t)a, (int16x8_t)b));
#endif
}

/* Each 64-bit lane gets the sum of its unsigned bytes. */
INLINE vector add_bytes(vector x) {
#ifdef X86
    return X86_PAIR(sad_epu8, x, (vector){0});
#else
    return (vector)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)x)));
#endif
}

/* The mask of the first `bytes`, which are 0 to LANE_BYTES. */
INLINE vector first_bytes(ptrdiff_t bytes) {
    static const _Alignas(CACHE_LINE) int64_t ramp[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return load((const char *)ramp + sizeof ramp / 2 - bytes);
}

/* MASK_BITS bits for each byte of a mask, the first byte's lowest. */
#ifdef X86
enum { MASK_BITS = 1 };
#else
enum { MASK_BITS = 4 };
#endif

INLINE uint64_t mask_bits(vector mask) {
#if defined(LANES_AVX512)
    return _mm512_movepi8_mask((__m512i)mask);
#elif defined(X86)
    return (uint32_t)X86(movemask_epi8)((x86_vector)mask);
#else
    return vget_lane_u64((uint64x1_t)vshrn_n_u16((uint16x8_t)mask, 4), 0);
#endif
}

/* A bit for each lane of a mask, of 4 or 8 bytes. */
INLINE uint64_t lane_bits(int width, vector mask) {
#if defined(LANES_AVX512)
    return width == 4 ? _mm512_movepi32_mask((__m512i)mask) : _mm512_movepi64_mask((__m512i)mask);
#elif defined(X86)
    return (uint32_t)(width == 4 ? X86(movemask_ps)((vf32)mask) : X86(movemask_pd)((vf64)mask));
#else
    return vaddvq_u32((uint32x4_t)mask &
                      (width == 4 ? (uint32x4_t){1, 2, 4, 8} : (uint32x4_t){1, 0, 2, 0}));
#endif
}

INLINE int first_lane_in(int width, uint64_t bits) {
    return __builtin_ctzll(bits) / MASK_BITS / width;
}

INLINE int last_lane_in(int width, uint64_t bits) {
    return (63 - __builtin_clzll(bits)) / MASK_BITS / width;
}

/* Each byte changes places with the one whose position differs by the bit `distance`. */
INLINE vector exchange(vector x, int distance) {
#if defined(LANES_AVX512)
    if (distance >= 16)
        return distance == 32 ? (vector){x[4], x[5], x[6], x[7], x[0], x[1], x[2], x[3]}
                              : (vector){x[2], x[3], x[0], x[1], x[6], x[7], x[4], x[5]};
    if (distance == 8)
        return (vector){x[1], x[0], x[3], x[2], x[5], x[4], x[7], x[6]};
#elif defined(X86)
#if defined(LANES_AVX2)
    if (distance == 16)
        return (vector)_mm256_permute2x128_si256((__m256i)x, (__m256i)x, 1);
#endif
    if (distance >= 4)
        return distance == 8 ? (vector)X86(shuffle_epi32)((x86_vector)x, 0x4e)
                             : (vector)X86(shuffle_epi32)((x86_vector)x, 0xb1);
#else
    if (distance == 8)
        return (vector){x[1], x[0]};
#endif
    return distance == 4   ? x << 32 | x >> 32
           : distance == 2 ? (vector)v32_rotr((v32)x, 16)
                           : (vector)((v16)x << 8 | (v16)x >> 8);
}

INLINE void store_first_lane(int width, char *to, vector x) {
    store_bits(width, to, width == 8 ? x[0] : ((v32)x)[0]);
}

/* Hardware stops prefetching at the end of each page. This asks for what follows these bytes. */
INLINE void prefetch_ahead(const char *from, int bytes) {
    /* Zen 5 (AVX-512) gains from asking this early, where Zen 3 (AVX2) loses a tenth. */
    enum { AHEAD_BYTES = LANE_BYTES == CACHE_LINE ? 3072 : 768 };
    LANES_UNROLL
    for (int at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch(from + at + AHEAD_BYTES);
}

/* Stops the compiler from putting off the work that gives this vector. */
#if defined(LANES_INTRINSICS)
#define KEEP_IN_REGISTER(value) (void)(value)
#elif defined(LANES_NEON)
#define KEEP_IN_REGISTER(value) __asm__ volatile("" : "+w"(value))
#else
#define KEEP_IN_REGISTER(value) __asm__ volatile("" : "+v"(value))
#endif

#endif
