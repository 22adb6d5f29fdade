// Exact arithmetic on integer elements. One kernel serves the signed and the unsigned, and bytes
// with any zero point.
#pragma once

#include "kernels.cuh"

// addend + element `i` of a word of narrow unsigned elements. dp4a picks it on the multiply pipe,
// which is otherwise idle.
template <int WIDTH> INLINE int narrow_element(uint32_t word, int i, int addend) {
#if __CUDA_ARCH__ >= 610
    return WIDTH == 1 ? __dp4a(word, 1U << 8 * i, unsigned(addend))
                      : __dp2a_lo(word, 1U << 8 * i, unsigned(addend));
#else
    return int(word >> 8 * WIDTH * i & ((1U << 8 * WIDTH) - 1)) + addend;
#endif
}

// The sign bits of a word of elements, if they have them.
template <int WIDTH> INLINE uint32_t sign_bits(const input &in) {
    return type_is_signed(in.type) ? (WIDTH == 1 ? 0x80808080 : 0x80008000) : 0;
}

struct Sum160 {
    uint32_t word[5];

    METHOD Sum160 &operator+=(const Sum160 &other) {
        asm("add.cc.u32 %0, %0, %5; addc.cc.u32 %1, %1, %6; addc.cc.u32 %2, %2, %7;"
            "addc.cc.u32 %3, %3, %8; addc.u32 %4, %4, %9;"
            : "+r"(word[0]), "+r"(word[1]), "+r"(word[2]), "+r"(word[3]), "+r"(word[4])
            : "r"(other.word[0]), "r"(other.word[1]), "r"(other.word[2]), "r"(other.word[3]),
              "r"(other.word[4]));
        return *this;
    }
};

struct Sum96 {
    uint32_t word[3];

    METHOD Sum96 &operator+=(const Sum96 &other) {
        asm("add.cc.u32 %0, %0, %3; addc.cc.u32 %1, %1, %4; addc.u32 %2, %2, %5;"
            : "+r"(word[0]), "+r"(word[1]), "+r"(word[2])
            : "r"(other.word[0]), "r"(other.word[1]), "r"(other.word[2]));
        return *this;
    }
};

INLINE uint64_t joined_words(uint32_t low, uint32_t high) { return uint64_t(high) << 32 | low; }

INLINE state exact_state(int64_t sum) { return exact_state(true, uint64_t(sum)); }

INLINE state exact_state(Sum96 sum) {
    const int64_t high = int32_t(sum.word[2]);
    return state_of(joined_words(sum.word[0], sum.word[1]), high, high >> 63);
}

INLINE state exact_state(Sum160 sum) {
    return state_of(joined_words(sum.word[0], sum.word[1]), joined_words(sum.word[2], sum.word[3]),
                    int64_t(int32_t(sum.word[4])));
}

// Elements of 1 or 2 bytes are their values, and wider ones their bits. A Sum holds 2^POSITION_BITS
// products.
template <int WIDTH, int COMBINER> struct IntegerFold : Defaults<OF_INTEGERS, WIDTH, COMBINER> {
    static constexpr bool NARROW = WIDTH <= 2;
    using Signed = Either<WIDTH == 8, int64_t, int>;
    using Unsigned = Either<WIDTH == 8, uint64_t, unsigned>;
    using Element = Signed;
    using Sum =
        Either<WIDTH == 1, int, Either<WIDTH == 2, int64_t, Either<WIDTH == 4, Sum96, Sum160>>>;
    static constexpr Signed GREATEST = Signed(~Unsigned{} >> 1);

    const Arguments &arguments;
    const struct plan &plan;
    METHOD IntegerFold(const Arguments &arguments) : arguments(arguments), plan(arguments.plan) {}

    // Narrow elements come less `origin`.
    METHOD void decode_from(Packet packet, int input, int origin,
                            Element (&elements)[16 / WIDTH]) const {
        const uint32_t signs = sign_bits<WIDTH>(plan.in[input]);
        const int addend = -origin - int(signs & ((1U << 8 * (NARROW ? WIDTH : 1)) - 1));
#pragma unroll
        for (int i = 0; i < 16 / WIDTH; i++) {
            if constexpr (NARROW)
                elements[i] = narrow_element<WIDTH>(packet.word[i * WIDTH / 4] ^ signs,
                                                    i % (4 / WIDTH), addend);
            else
                elements[i] = WIDTH == 8 ? packet.pair(i) : packet.word[i];
        }
    }

    METHOD void decode(Packet packet, int input, Element (&elements)[16 / WIDTH]) const {
        decode_from(packet, input, WIDTH == 1 ? plan.in[input].zero_point : 0, elements);
    }

    METHOD Signed sign_of(Element x) const {
        return x >> (8 * sizeof x - 1) & -Signed(NARROW || plan.is_signed);
    }

    // Keys order as signed numbers. Making one twice gives the element back.
    METHOD Signed key_of(Element x) const { return NARROW || plan.is_signed ? x : x ^ ~GREATEST; }

    METHOD uint64_t word_of(Element x) const {
        return NARROW || plan.is_signed ? uint64_t(int64_t(x)) : Unsigned(x);
    }

    METHOD Unsigned size_of(Element x) const {
        if constexpr (NARROW)
            return abs(x);
        else
            return Unsigned(x ^ sign_of(x)) - Unsigned(sign_of(x));
    }

    METHOD Unsigned distance(Element x, Element y) const {
        if constexpr (NARROW)
            return abs(x - y);
        else
            return key_of(x) < key_of(y) ? Unsigned(y) - Unsigned(x) : Unsigned(x) - Unsigned(y);
    }

    // The bits, extended by `sign`.
    INLINE Sum sum_of(Unsigned bits, Signed sign = 0) {
        const uint32_t fill = uint32_t(sign);
        if constexpr (NARROW)
            return Signed(bits);
        else if constexpr (WIDTH == 4)
            return {{bits, fill, fill}};
        else
            return {{uint32_t(bits), uint32_t(bits >> 32), fill, fill, fill}};
    }

    METHOD Sum value(Element x) const { return sum_of(x, sign_of(x)); }

    INLINE Sum product_of(Unsigned x, Unsigned y, Signed x_sign = 0, Signed y_sign = 0,
                          bool is_signed = false) {
        if constexpr (NARROW) {
            return Sum(Signed(x)) * Signed(y);
        } else if constexpr (WIDTH == 4) {
            const uint64_t product = uint64_t(x) * y;
            const uint32_t high = uint32_t(product >> 32) - (y & x_sign) - (x & y_sign);
            return {{uint32_t(product), high, is_signed ? uint32_t(int(high) >> 31) : 0}};
        } else {
            const uint64_t low = x * y, high = __umul64hi(x, y) - (y & x_sign) - (x & y_sign);
            return {{uint32_t(low), uint32_t(low >> 32), uint32_t(high), uint32_t(high >> 32),
                     is_signed ? uint32_t(int64_t(high) >> 63) : 0}};
        }
    }

    METHOD Sum product(Element x, Element y) const {
        return product_of(x, y, sign_of(x), sign_of(y), plan.is_signed);
    }
};
