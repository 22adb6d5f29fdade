// Products.
#include "reals.cuh"

// The power of two that brings x near 1, whose exponent is taken from `*exponent`. With the two
// lowest bits of x's left out, it is a normal number for zeros and infinities too.
INLINE float leveller(float x, int *exponent) {
    const unsigned field = f32_bits(x) & 0xfcU << 23;
    *exponent += int(field >> 23) - 126;
    return as_f32((253U << 23) - field);
}

INLINE double leveller(double x, int *exponent) {
    const unsigned field = __double2hiint(x) & 0x7fcU << 20;
    *exponent += int(field >> 20) - 1022;
    return __hiloint2double(int((2045U << 20) - field), 0);
}

INLINE Pair levelled(Pair x, int *exponent) {
    const float factor = leveller(x.high, exponent);
    return {x.high * factor, x.low * factor};
}

INLINE double levelled(double x, int *exponent) { return x * leveller(x, exponent); }

template <int WIDTH> struct RealProduct : RealFold<WIDTH, PRODUCT> {
    using Base = RealFold<WIDTH, PRODUCT>;
    using Base::Base, typename Base::Real;

    struct Total {
        typename Base::Sum product;
        int exponent;
    };

    METHOD Total start() const { return {typename Base::Sum{1}, 0}; }
    METHOD void clean(Total &, Real &x, Real &) const { x = isnan(x) ? 1 : x; }
    METHOD void seal(Total &) const {}

    template <int> METHOD void add(Total &total, Real x, Real, int) const {
        x *= WIDTH > 1 ? leveller(x, &total.exponent) : 1;
        total.product = levelled(total.product * x, &total.exponent);
    }

    METHOD Total join(Total a, Total b) const {
        a.exponent += b.exponent;
        a.product = levelled(a.product * b.product, &a.exponent);
        return a;
    }

    METHOD state state_of(Total total, Indices) const {
        double product;
        if constexpr (WIDTH == 8)
            product = total.product;
        else // the low part would lose the sign of a zero
            product = total.product.high == 0 ? total.product.high : as_double(total.product);
        return ::state_of(f64_bits(product), int64_t(total.exponent), 1);
    }
};

// The rough product only has to show the sign, and whether the exact one has wrapped.
template <int WIDTH> struct IntegerProduct : IntegerFold<WIDTH, PRODUCT> {
    using Base = IntegerFold<WIDTH, PRODUCT>;
    using Base::Base, Base::plan, typename Base::Element;

    struct Total {
        uint32_t low, high;
        float rough;
    };

    METHOD Total start() const { return {1, 0, 1}; }

    METHOD Total join(Total a, Total b) const {
        const uint64_t product = joined_words(a.low, a.high) * joined_words(b.low, b.high);
        return {uint32_t(product), uint32_t(product >> 32), a.rough * b.rough};
    }

    template <int> METHOD void add(Total &total, Element x, Element, int) const {
        const uint64_t word = this->word_of(x);
        const float rough = WIDTH <= 2       ? as_f32(f32_bits(0x1.8p23F) + int(x)) - 0x1.8p23F
                            : plan.is_signed ? float(x)
                                             : float(typename Base::Unsigned(x));
        total = join(total, {uint32_t(word), uint32_t(word >> 32), rough});
    }

    METHOD state state_of(Total total, Indices) const {
        return ::state_of(f64_bits(total.rough), 0, joined_words(total.low, total.high));
    }
};

DEFINE_KERNELS(PRODUCT, 3, FOR_ALL_WIDTHS(RealProduct), FOR_ALL_WIDTHS(IntegerProduct))
