// Float elements, and accuracy without doubles: a GeForce card takes 64 times as long over those.
#pragma once

#include "integers.cuh"

// A number of about 48 bits, high + low. If `high` is not finite, `low` means nothing.
struct Pair {
    float high, low;
};

// Knuth's sum without error.
INLINE Pair exact_sum(float a, float b) {
    const float sum = a + b, b_part = sum - a;
    return {sum, (a - (sum - b_part)) + (b - b_part)};
}

INLINE Pair exact_product(float a, float b) { return {a * b, fmaf(a, b, -(a * b))}; }

INLINE Pair operator-(Pair a) { return {-a.high, -a.low}; }

INLINE Pair operator+(Pair a, float b) {
    const Pair sum = exact_sum(a.high, b);
    return {sum.high, sum.low + a.low};
}

INLINE Pair operator+(Pair a, Pair b) {
    const Pair sum = a + b.high;
    return {sum.high, sum.low + b.low};
}

INLINE Pair operator-(Pair a, Pair b) { return a + -b; }

INLINE Pair operator*(Pair a, float b) {
    const Pair product = exact_product(a.high, b);
    return {product.high, fmaf(a.low, b, product.low)};
}

// Sums leave `low` as it grows, so one that may have cancelled is tidied before it is a factor.
INLINE Pair operator*(Pair a, Pair b) {
    const Pair product = a * b.high;
    return {product.high, fmaf(a.high, b.low, product.low)};
}

INLINE Pair operator/(Pair a, float b) {
    const float inverse = 1 / b, high = a.high * inverse;
    return {high, (fmaf(-high, b, a.high) + a.low) * inverse};
}

INLINE Pair tidied(Pair a) { return exact_sum(a.high, a.low); }

INLINE double as_double(Pair a) { return isfinite(a.high) ? double(a.high) + a.low : a.high; }

// The same for doubles, which are accurate enough alone.
INLINE double exact_sum(double a, double b) { return a + b; }
INLINE double exact_product(double a, double b) { return a * b; }
INLINE double tidied(double a) { return a; }
INLINE double as_double(double a) { return a; }

INLINE bool has_doubts(float sum, bool multiplied) {
    return !isfinite(sum) || (multiplied && fabsf(sum) < 0x1p-100F);
}
INLINE bool has_doubts(Pair sum, bool multiplied) {
    return has_doubts(sum.high + sum.low, multiplied);
}
INLINE bool has_doubts(double sum, bool multiplied) { return is_doubtful(sum, multiplied, false); }

// A total's `notes` count its NaNs, and above those, its threads that saw extreme elements.
enum { EXTREMES_NOTE = 1 << 16 };

// Elements of 1 byte are integers less their zero point, which floats hold exactly.
template <int WIDTH, int COMBINER, int KIND = OF_REALS>
struct RealFold : Defaults<KIND, WIDTH, COMBINER> {
    static constexpr bool CONVERTS = WIDTH == 8;
    using Real = Either<WIDTH == 8, double, float>;
    using Element = Real;
    using Sum = Either<WIDTH == 8, double, Pair>;

    const Arguments &arguments;
    const struct plan &plan;
    METHOD RealFold(const Arguments &arguments) : arguments(arguments), plan(arguments.plan) {}

    METHOD void decode(Packet packet, int input, Element (&elements)[16 / WIDTH]) const {
        if constexpr (WIDTH == 1) {
            const uint32_t signs = sign_bits<1>(plan.in[input]);
            const int addend =
                int(f32_bits(0x1.8p23F)) - plan.in[input].zero_point - int(signs & 0xff);
#pragma unroll
            for (int i = 0; i < 16; i++)
                elements[i] = as_f32(narrow_element<1>(packet.word[i / 4] ^ signs, i % 4, addend)) -
                              0x1.8p23F;
        } else if (WIDTH == 2 && plan.in->type == NADIR_F16) {
#pragma unroll
            for (int i = 0; i < 16 / WIDTH; i++)
                elements[i] = f16_value(uint16_t(packet.word[i / 2] >> i % 2 * 16));
        } else {
#pragma unroll
            for (int i = 0; i < 16 / WIDTH; i++) {
                if constexpr (WIDTH == 8)
                    elements[i] = as_f64(packet.pair(i));
                else
                    elements[i] = as_f32(WIDTH == 4 ? packet.word[i]
                                         : i % 2    ? packet.word[i / 2] & 0xffff0000
                                                    : packet.word[i / 2] << 16);
            }
        }
    }

    // Dekker's shorter sum is exact if the total is the larger, and nearly always for 16-bit terms.
    INLINE Sum plus(Sum sum, Real term) {
        if constexpr (WIDTH <= 2)
            return {sum.high + term, sum.low + (term - ((sum.high + term) - sum.high))};
        else
            return sum + term;
    }

    INLINE Pair plus(Pair sum, Pair term) {
        return plus(Pair{sum.high, sum.low + term.low}, term.high);
    }

    METHOD bool cleans() const { return WIDTH > 1 && plan.skip_nan; }

    // A pair that holds a NaN becomes `fill`.
    template <class Total>
    METHOD void clean(Total &total, Element &x, Element &y, Element fill = 0) const {
        const bool skipped = isnan(x) || isnan(y);
        total.notes += skipped;
        x = skipped ? fill : x;
        y = skipped ? fill : y;
    }

    template <class Total> METHOD void seal(Total &total) const {
        total.notes += this->range.template saw_extremes<Real>() ? EXTREMES_NOTE : 0;
    }

    INLINE state sum_state(double sum, unsigned notes) {
        return ::state_of(f64_bits(sum), 0, notes % EXTREMES_NOTE);
    }
};

// x * sx - y * sy for bytes with different scales, to a float's accuracy however much cancels.
INLINE float scaled_gap(const launch &launch, float x, float y) {
    const split_scale *scales = launch.scales;
    return fmaf(x, scales[IN_X].high, -y * scales[IN_Y].high) +
           fmaf(x, scales[IN_X].low, -y * scales[IN_Y].low);
}
