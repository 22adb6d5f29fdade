// exp and log to about 34 bits, from float arithmetic alone. Leading terms are kept as pairs. No
// approximate instruction is used, as cards may differ in those.
#pragma once

#include "reals.cuh"

// ln 2 in two parts. Multiples of the first by up to 2^8 are exact.
constexpr float LN2_HIGH_F32 = 0x1.62e4p-1F, LN2_LOW_F32 = float(LN2 - 0x1.62e4p-1);

// Of |x|, which is finite. Zero gets some finite number.
INLINE Pair pair_log(float x) {
    const bool subnormal = fabsf(x) < 0x1p-126F;
    const int bits = int(f32_bits(fabsf(x) * (subnormal ? 0x1p24F : 1)));
    const int twos = (bits - int(f32_bits(0.7071068F))) >> 23;
    const float near_one = as_f32(bits - twos * (1 << 23));
    const float power =
        as_f32(f32_bits(0x1.8p23F) + twos) - (subnormal ? 0x1.8p23F + 24 : 0x1.8p23F);

    // The logarithm is 2 artanh(s), for s = (near_one - 1) / (near_one + 1).
    const float above = near_one - 1, below = near_one + 1, below_low = near_one - (below - 1);
    float inverse = fmaf(below, -0.239F, 0.985F);
#pragma unroll
    for (int step = 0; step < 2; step++)
        inverse = fmaf(inverse, fmaf(-below, inverse, 1), inverse);
    const float high = above * inverse;
    const Pair s{high, fmaf(-high, below_low, fmaf(-high, below, above)) * inverse};
    const Pair square = s * s;
    const float z = square.high;
    const float tail =
        z * fmaf(z, fmaf(z, fmaf(z, fmaf(z, 2.F / 13, 2.F / 11), 2.F / 9), 2.F / 7), 2.F / 5);
    constexpr float THIRDS = 2.F / 3;
    const Pair factor{THIRDS + tail, (tail - ((THIRDS + tail) - THIRDS)) + float(2. / 3 - THIRDS)};
    const Pair rest = square * s * factor + Pair{2 * s.high, 2 * s.low};
    return tidied(rest + exact_product(power, LN2_LOW_F32) + power * LN2_HIGH_F32);
}

// Of a tidied x that is 0 or less.
INLINE Pair pair_exp(Pair x) {
    const bool vanishes = !(x.high > -110);
    x = vanishes ? Pair{} : x;
    const float rounded = fmaf(x.high, float(LOG2_E), 0x1.8p23F), twos = rounded - 0x1.8p23F;
    const Pair rest = exact_sum(fmaf(twos, -LN2_HIGH_F32, x.high), fmaf(twos, -LN2_LOW_F32, x.low));
    const float r = rest.high;
    float tail = 1.F / 362880;
    for (const float term : {1.F / 40320, 1.F / 5040, 1.F / 720, 1.F / 120, 1.F / 24})
        tail = fmaf(tail, r, term);
    constexpr float SIXTH = 1.F / 6;
    const float third = fmaf(tail, r, SIXTH);
    Pair sum{third, fmaf(tail, r, SIXTH - third) + float(1. / 6 - SIXTH)};
    for (const float term : {0.5F, 1.F, 1.F}) { // each is the larger, so its sum's error is simple
        const Pair product = sum * rest;
        sum = {term + product.high, (product.high - ((term + product.high) - term)) + product.low};
    }
    // An extra 2^64 keeps the power of two a normal number where the result is not.
    const float power = as_f32((f32_bits(rounded) + 127 + 64) << 23),
                scale = vanishes ? 0 : 0x1p-64F;
    return {sum.high * power * scale, sum.low * power * scale};
}
