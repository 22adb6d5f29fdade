/* Doubles with an exponent of their own, so that nothing on the way to a result overflows or
 * underflows. The exponent stays 0 while a plain double will do, and each operation then gives the
 * bits of the plain one. */
#ifndef NADIR_REDUCE_SCALED_H
#define NADIR_REDUCE_SCALED_H

#include "scalars.h"

/* value * 2^exponent */
struct scaled {
    double value;
    int64_t exponent;
};

/* Doubles from 2^-SAFE_EXPONENT to 2^SAFE_EXPONENT are far from both ends of the range. */
enum { SAFE_EXPONENT = 960 };

INLINE struct scaled scaled_by(double value, int64_t exponent) {
    const struct scaled number = {value, exponent};
    return number;
}

INLINE struct scaled unscaled(double value) { return scaled_by(value, 0); }

INLINE struct scaled scaled_negative(struct scaled a) { return scaled_by(-a.value, a.exponent); }

INLINE bool is_safe(double value) {
    return (unsigned)(exponent_of(value) + SAFE_EXPONENT) <= 2 * SAFE_EXPONENT;
}

INLINE double power_of_two(int64_t exponent) { return as_f64((uint64_t)(exponent + 1023) << 52); }

/* With a value from 1 to 2 in size, unless it is zero or not finite. */
OUTLINED struct scaled normalised(struct scaled a) {
    if (is_zero(a.value) || !is_finite(a.value))
        return unscaled(a.value);
    if (exponent_of(a.value) == -1023)
        a = scaled_by(a.value * 0x1p64, a.exponent - 64);
    const int64_t exponent = exponent_of(a.value);
    return scaled_by(as_f64(f64_bits(a.value) - ((uint64_t)exponent << 52)), a.exponent + exponent);
}

OUTLINED double rounded_to_double(struct scaled a) {
    a = normalised(a);
    const int64_t exponent = smaller(larger(a.exponent, -2000), 2000);
    return a.value * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

INLINE double scaled_value(struct scaled a) { return a.exponent ? rounded_to_double(a) : a.value; }

OUTLINED struct scaled rescaled_sum(struct scaled a, struct scaled b) {
    a = normalised(a);
    b = normalised(b);
    if (is_zero(a.value) != is_zero(b.value))
        return is_zero(a.value) ? b : a;
    const int64_t exponent = larger(a.exponent, b.exponent);
    return scaled_by(a.value * power_of_two(larger(a.exponent - exponent, -SAFE_EXPONENT)) +
                         b.value * power_of_two(larger(b.exponent - exponent, -SAFE_EXPONENT)),
                     exponent);
}

INLINE struct scaled scaled_add(struct scaled a, struct scaled b) {
    const double sum = a.value + b.value;
    return a.exponent == b.exponent && is_finite(sum) ? scaled_by(sum, a.exponent)
                                                      : rescaled_sum(a, b);
}

OUTLINED struct scaled rescaled_product(struct scaled a, struct scaled b) {
    a = normalised(a);
    b = normalised(b);
    const double product = a.value * b.value;
    return scaled_by(product, is_safe(product) ? a.exponent + b.exponent : 0);
}

INLINE struct scaled scaled_multiply(struct scaled a, struct scaled b) {
    const double product = a.value * b.value;
    return is_safe(product) ? scaled_by(product, a.exponent + b.exponent) : rescaled_product(a, b);
}

OUTLINED struct scaled scaled_divide(struct scaled a, struct scaled b) {
    double quotient = 0;
    LANES_ROLLED
    for (int attempt = 0; attempt < 2; attempt++) {
        quotient = a.value / b.value;
        if (is_safe(quotient))
            return scaled_by(quotient, a.exponent - b.exponent);
        a = normalised(a);
        b = normalised(b);
    }
    return unscaled(quotient);
}

OUTLINED struct scaled scaled_root(struct scaled a) {
    if (a.exponent) {
        a = normalised(a);
        a = a.exponent & 1 ? scaled_by(2 * a.value, a.exponent - 1) : a;
    }
    return scaled_by(sqrt(a.value), a.exponent / 2);
}

OUTLINED struct scaled scaled_power(struct scaled base, int64_t times) {
    struct scaled power = unscaled(1);
    LANES_ROLLED
    for (; times > 0; times /= 2) {
        power = times & 1 ? rescaled_product(power, base) : power;
        base = times > 1 ? rescaled_product(base, base) : base;
    }
    return power;
}

#endif
