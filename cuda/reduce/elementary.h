/* exp and log of doubles, written once over lanes. They use only additions, multiplications and a
 * division, in a fixed order, so every CPU gives the same bits. Errors are within 2 units in the
 * last place. */
#ifndef NADIR_REDUCE_ELEMENTARY_H
#define NADIR_REDUCE_ELEMENTARY_H

#include "scalars.h"

#ifdef LANE_BYTES
typedef double vf64 __attribute__((vector_size(LANE_BYTES)));
#define BITS_OF(reals) ((v64)(reals))
#define REALS_OF(bits) ((vf64)(bits))
#define FIRST_LANE(reals) ((reals)[0])
#define WHERE(test, yes, no) REALS_OF(((v64)(test) & (v64)(yes)) | (~(v64)(test) & (v64)(no)))
#else
typedef double vf64;
#define BITS_OF f64_bits
#define REALS_OF as_f64
#define FIRST_LANE(reals) (reals)
#define WHERE(test, yes, no) ((test) ? (yes) : (no))
#endif

/* These leave a NaN in `x` as it is. */
#if defined(LANES_AVX512)
#define AT_LEAST(x, bound) ((vf64)_mm512_max_pd(bound, x))
#define AT_MOST(x, bound) ((vf64)_mm512_min_pd(bound, x))
#elif defined(LANES_AVX2)
#define AT_LEAST(x, bound) ((vf64)_mm256_max_pd(bound, x))
#define AT_MOST(x, bound) ((vf64)_mm256_min_pd(bound, x))
#else
#define AT_LEAST(x, bound) WHERE((x) < (bound), bound, x)
#define AT_MOST(x, bound) WHERE((x) > (bound), bound, x)
#endif

INLINE vf64 vf64_splat(double value) { return REALS_OF(v64_splat(f64_bits(value))); }

/* a * b + c. Every card fuses it, and no CPU does, since some cannot. */
INLINE vf64 multiply_add(vf64 a, vf64 b, vf64 c) {
#ifdef __CUDACC__
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

/* terms[0] + terms[1] x + ..., for an even count. Two chains halve the latency. */
INLINE vf64 polynomial(vf64 x, const double *terms, int count) {
    const vf64 square = x * x;
    vf64 even = vf64_splat(terms[count - 2]);
    vf64 odd = vf64_splat(terms[count - 1]);
    LANES_UNROLL
    for (int i = count - 4; i >= 0; i -= 2) {
        even = multiply_add(even, square, vf64_splat(terms[i]));
        odd = multiply_add(odd, square, vf64_splat(terms[i + 1]));
    }
    return multiply_add(odd, x, even);
}

/* ln 2, and in two parts. Multiples of the first by up to 2^21 are exact. */
#define LN2 0x1.62e42fefa39efp-1
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define LOG2_E 0x1.71547652b82fep0

/* Adding it rounds a double to an integer, which lands in the low bits. */
#define ROUNDER 0x1.8p52

/* The polynomials are Taylor's, shortened by Chebyshev economisation. A `coarse` result has 32 good
 * bits, and is for a float32. */

/* For x up to 600. A coarse result is never under exp(-700). */
INLINE vf64 vf64_exp(vf64 x, bool coarse) {
    const double rough[] = {0x1.0000000b91ba5p-1, 0x1.5555556753685p-3,  0x1.5554e904bcd41p-5,
                            0x1.1110c63297e82p-7, 0x1.6d432508b80adp-10, 0x1.a151792802d04p-13};
    const double fine[] = {0x1.0000000000001p-1,  0x1.5555555555557p-3,  0x1.5555555553d63p-5,
                           0x1.11111111100dcp-7,  0x1.6c16c1788b9a4p-10, 0x1.a01a01abe7b65p-13,
                           0x1.a019b90e3c799p-16, 0x1.71de023288d0bp-19, 0x1.289184013c6bbp-22,
                           0x1.af4de76a90952p-26};
    /* An extra 2^64 keeps the power of two a normal number where the result is not. */
    const double rounder = coarse ? ROUNDER + 1023 : ROUNDER + 1023 + 64;
    const vf64 zero = vf64_splat(0);
    const vf64 inside = coarse ? AT_LEAST(x, vf64_splat(-700)) : WHERE(x < -746.0, zero, x);
    const vf64 rounded = multiply_add(inside, vf64_splat(LOG2_E), vf64_splat(rounder));
    const vf64 twos = rounded - rounder;
    const vf64 rest = coarse ? multiply_add(twos, vf64_splat(-LN2), inside)
                             : multiply_add(twos, vf64_splat(-LN2_LOW),
                                            multiply_add(twos, vf64_splat(-LN2_HIGH), inside));
    const vf64 power = REALS_OF(BITS_OF(rounded) << 52);
    if (coarse)
        return multiply_add(rest * rest, polynomial(rest, rough, 6), rest + 1.0) * power;
    return (multiply_add(rest * rest, polynomial(rest, fine, 10), rest) + 1.0) * power *
           WHERE(x < -746.0, zero, vf64_splat(0x1p-64));
}

/* ln(x / base), for both finite and above 0, with no rounding or underflow of the quotient. Either
 * base is 1, or x is no greater. For a coarse result, neither may be subnormal. */
INLINE vf64 vf64_log_ratio(vf64 x, vf64 base, bool coarse) {
    const double rough[] = {0x1.5555553396207p-1, 0x1.999a6b816491ep-2, 0x1.242c9c237f5e0p-2,
                            0x1.e661712332ba8p-3};
    const double fine[] = {0x1.5555555555555p-1, 0x1.9999999999f21p-2, 0x1.24924923dd731p-2,
                           0x1.c71c72e07f791p-3, 0x1.745cabf146e2ap-3, 0x1.3b29dc19c3315p-3,
                           0x1.0e8b7e6fa9ebep-3, 0x1.16a23b72bc789p-3};
    const uint64_t fraction = (UINT64_C(1) << 52) - 1;
    const uint64_t half = UINT64_C(1) << 51;
    v64 x_bits = BITS_OF(x);
    v64 base_bits = BITS_OF(base);
    if (!coarse) { /* Subnormal numbers get a leading 1, and an exponent below 0. */
        const v64 lift = v64_splat(UINT64_C(64) << 52);
        x_bits = BITS_OF(
            WHERE(x < 0x1p-1022, REALS_OF(BITS_OF(AT_MOST(x, vf64_splat(1)) * 0x1p64) - lift), x));
        base_bits =
            BITS_OF(WHERE(base < 0x1p-1022,
                          REALS_OF(BITS_OF(AT_MOST(base, vf64_splat(1)) * 0x1p64) - lift), base));
    }

    /* Bits are nearly logarithms, so this takes out the power of two that leaves a quotient from
     * 2/3 to 3/2. Its logarithm is 2 artanh(s). */
    const v64 gap = x_bits - base_bits + half;
    const v64 below = (base_bits & fraction) | f64_bits(1);
    const vf64 above = REALS_OF((gap & fraction) + (below - half));
    vf64 twos = REALS_OF((gap ^ SIGN_BIT) >> 52 | f64_bits(0x1p52)) - (0x1p52 + 2048);
    if (!coarse) /* powers under 2^-2048 have wrapped */
        twos -= WHERE(twos > 1900.0, vf64_splat(4096), vf64_splat(0));
    const vf64 s = (above - REALS_OF(below)) / (above + REALS_OF(below));
    const vf64 square = s * s;
    if (coarse)
        return multiply_add(s, multiply_add(square, polynomial(square, rough, 4), vf64_splat(2)),
                            twos * LN2);
    const vf64 tail = multiply_add(s * square, polynomial(square, fine, 8), twos * LN2_LOW);
    return multiply_add(twos, vf64_splat(LN2_HIGH), (s + s) + tail);
}

/* For any x. */
INLINE vf64 vf64_log(vf64 x, bool coarse) {
    const vf64 at_ends = WHERE(x == 0.0, vf64_splat(-INFINITY), WHERE(x < 0.0, vf64_splat(NAN), x));
    return WHERE((x > 0.0) & (x < INFINITY), vf64_log_ratio(x, vf64_splat(1), coarse), at_ends);
}

/* ln(1 + x), for x that is finite and -1 or more. */
INLINE vf64 vf64_log1p(vf64 x) {
    const vf64 sum = x + 1.0;
    return vf64_log(sum, false) + WHERE(sum > 0.0, (x - (sum - 1.0)) / sum, vf64_splat(0));
}

/* (x / base)^p, for x from 0 up to a finite base. */
INLINE vf64 vf64_ratio_power(vf64 x, vf64 base, double p, bool coarse) {
    const vf64 logarithm = WHERE(x > 0.0, vf64_log_ratio(x, base, coarse), vf64_splat(-INFINITY));
    return vf64_exp(logarithm * p, coarse);
}

OUTLINED double real_exp(double x) { return FIRST_LANE(vf64_exp(vf64_splat(x), false)); }

OUTLINED double real_log(double x) { return FIRST_LANE(vf64_log(vf64_splat(x), false)); }

OUTLINED double real_log1p(double x) { return FIRST_LANE(vf64_log1p(vf64_splat(x))); }

OUTLINED double real_ratio_power(double x, double base, double p) {
    return FIRST_LANE(vf64_ratio_power(vf64_splat(x), vf64_splat(base), p, false));
}

#endif
