/* Reading, ordering, rounding and writing numbers of each type. A "word" holds an element widened
 * to a 64-bit integer or to the bits of a double. */
#ifndef NADIR_REDUCE_NUMBERS_H
#define NADIR_REDUCE_NUMBERS_H

#include "elementary.h"
#include "plan.h"

INLINE float f16_value(uint16_t half) {
#ifdef __CUDACC__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
    return value;
#else
    /* Multiplying corrects the exponent's bias, for subnormals too. */
    const uint32_t shifted = (uint32_t)(half & 0x7fff) << 13;
    const uint32_t not_finite = shifted >= 0x0f800000 ? 0x7f800000 : 0;
    return as_f32(f32_bits(as_f32(shifted) * 0x1p112F) | not_finite | (half & 0x8000U) << 16);
#endif
}

INLINE uint64_t load_bits(int bytes, const char *from) {
    return bytes == 4   ? *(const uint32_t *)from
           : bytes == 8 ? *(const uint64_t *)from
           : bytes == 2 ? *(const uint16_t *)from
                        : *(const uint8_t *)from;
}

INLINE void store_bits(int bytes, char *to, uint64_t bits) {
    if (bytes == 8)
        *(uint64_t *)to = bits;
    else if (bytes == 4)
        *(uint32_t *)to = (uint32_t)bits;
    else if (bytes == 2)
        *(uint16_t *)to = (uint16_t)bits;
    else
        *(uint8_t *)to = (uint8_t)bits;
}

INLINE uint64_t integer_value(int type, uint64_t bits) {
    return type == NADIR_BOOL  ? bits != 0
           : type == NADIR_I8  ? (uint64_t)(int8_t)bits
           : type == NADIR_I16 ? (uint64_t)(int16_t)bits
           : type == NADIR_I32 ? (uint64_t)(int32_t)bits
                               : bits;
}

INLINE double integer_as_real(bool is_signed, uint64_t word) {
    return is_signed ? (double)(int64_t)word : (double)word;
}

INLINE double real_value(int type, uint64_t bits) {
    if (!type_is_float(type))
        return integer_as_real(type != NADIR_U64, integer_value(type, bits));
    return type == NADIR_F64   ? as_f64(bits)
           : type == NADIR_F16 ? f16_value((uint16_t)bits)
                               : as_f32((uint32_t)(type == NADIR_BF16 ? bits << 16 : bits));
}

INLINE bool is_channel_scale(float scale) { return scale > 0 && scale < INFINITY; }

INLINE double dequantised(const struct input *in, double stored, int64_t channel) {
    return (stored - (in->zero_points ? in->zero_points[channel] : in->zero_point)) *
           (in->scales ? in->scales[channel] : in->scale);
}

/* The word of x or y at an element's place. */
INLINE uint64_t read_element(const struct plan *plan, const struct place *at, int input) {
    const struct input *in = &plan->in[input];
    const uint64_t bits = load_bits(type_bytes(in->type), in->data + at->offset[input]);
    if (plan->integer)
        return integer_value(in->type, bits) - (uint64_t)in->zero_point;
    const double stored = real_value(in->type, bits);
    return f64_bits(plan->dequantises ? dequantised(in, stored, at->offset[X_CHANNEL + input])
                                      : stored);
}

/* Ranks are unsigned integers in the order of preference. A NaN has rank 0, before all else. */
INLINE uint64_t integer_rank(bool is_signed, uint64_t word, bool descending) {
    return word ^ (is_signed ? SIGN_BIT : 0) ^ (0 - (uint64_t)descending);
}

INLINE uint64_t real_rank(uint64_t word, bool descending, bool zeros_tie) {
    const uint64_t bits = zeros_tie && is_zero(as_f64(word)) ? 0 : word;
    const uint64_t rank = bits ^ ((0 - (bits >> 63)) | SIGN_BIT) ^ (0 - (uint64_t)descending);
    return is_nan(as_f64(word)) ? 0 : rank;
}

/* An integer of any size. */
struct whole {
    uint64_t magnitude; /* modulo 2^64 */
    bool huge;          /* the magnitude is 2^64 or more */
    bool negative;
};

/* Rounds once, to nearest even, to NADIR_F16 or NADIR_BF16. */
INLINE v64 half_bits(vf64 value, int type) {
    const int fraction_bits = type == NADIR_F16 ? 10 : 7;
    const double least_normal = type == NADIR_F16 ? 0x1p-14 : 0x1p-126;
    const double infinity = type == NADIR_F16 ? 0x1p16 : 0x1p128;
    const vf64 size = AT_MOST(REALS_OF(BITS_OF(value) & ~SIGN_BIT), vf64_splat(infinity));
    const v64 exponent = BITS_OF(AT_LEAST(size, vf64_splat(least_normal))) & UINT64_C(0x7ff) << 52;
    /* Adding a number whose last place is the result's does the rounding. */
    const v64 rounder = exponent + ((uint64_t)(52 - fraction_bits) << 52);
    const v64 bits = ((exponent - f64_bits(least_normal)) >> (52 - fraction_bits)) +
                     (BITS_OF(size + REALS_OF(rounder)) - rounder);
    return BITS_OF(WHERE(size <= infinity, REALS_OF(bits | BITS_OF(value) >> 63 << 15),
                         REALS_OF(v64_splat(type == NADIR_F16 ? 0x7e00 : 0x7fc0))));
}

INLINE uint64_t integer_bits(int type, struct whole value, bool wraps) {
    if (type == NADIR_BOOL)
        return value.magnitude || value.huge;
    const uint64_t most = UINT64_MAX >> (64 - 8 * type_bytes(type) + type_is_signed(type));
    const uint64_t limit = !value.negative ? most : type_is_signed(type) ? most + 1 : 0;
    if (!wraps && (value.huge || value.magnitude > limit))
        value.magnitude = limit;
    return value.negative ? 0 - value.magnitude : value.magnitude;
}

/* Back ends make different NaNs, so one is chosen. An integer type clamps, and takes NaN as 0. */
OUTLINED uint64_t real_bits(int type, double value, int rounding, int zero_point) {
    if (type == NADIR_F32)
        return is_nan(value) ? QUIET_NAN_F32 : f32_bits((float)value);
    if (type == NADIR_F64)
        return is_nan(value) ? QUIET_NAN : f64_bits(value);
    if (type_is_float(type))
        return FIRST_LANE(half_bits(vf64_splat(value), type));
    if (type == NADIR_BOOL)
        return fabs(value) > 0;
    const double rounded = zero_point + (is_nan(value)                         ? 0
                                         : rounding == NADIR_ROUND_TOWARD_ZERO ? trunc(value)
                                         : rounding == NADIR_ROUND_HALF_AWAY   ? round(value)
                                                                               : rint(value));
    const bool huge = exponent_of(rounded) >= 64;
    const struct whole whole = {huge ? 0 : (uint64_t)fabs(rounded), huge, rounded < 0};
    return integer_bits(type, whole, false);
}

#endif
