// The least element and its index. The greatest is the least in the opposite order.
#include "reals.cuh"

template <class Key> struct Ranked {
    Key key;
    int position;
};

template <class Key> INLINE Ranked<Key> lower_rank(Ranked<Key> a, Ranked<Key> b) {
    return b.key < a.key || (b.key == a.key && b.position < a.position) ? b : a;
}

template <int WIDTH> struct IntegerExtreme : IntegerFold<WIDTH, EXTREME> {
    using Base = IntegerFold<WIDTH, EXTREME>;
    using Base::Base, Base::plan, Base::GREATEST, Base::NARROW, typename Base::Element,
        typename Base::Signed;
    static constexpr bool ADDS_PACKETS = NARROW;

    struct Key {
        int key;
    };
    using Total = Either<NARROW, Key, Ranked<Signed>>;

    static constexpr __device__ bool is_brief(int) { return true; }

    template <class Use> METHOD void with_map(Use use) const {
        if (plan.map == MAP_VALUE)
            use(Constant<MAP_VALUE>{});
        else
            use(Constant<MAP_ABS>{});
    }

    METHOD Signed flip() const {
        return (plan.signed_total ? 0 : ~GREATEST) ^ -Signed(plan.descending);
    }

    // If nothing is ever less, all the elements are alike, and the first is the one.
    METHOD Total start() const { return {GREATEST}; }

    METHOD int weight() const {
        return plan.descending ? -(1 << POSITION_BITS) : 1 << POSITION_BITS;
    }

    template <int MAP> METHOD void add(Total &total, Element x, Element, int position) const {
        x = MAP == MAP_ABS ? this->size_of(x) : x;
        if constexpr (NARROW)
            total.key = min(total.key, x * weight() + position);
        else if ((x ^ flip()) < total.key)
            total = {x ^ flip(), position};
    }

    // Within a packet, positions are constants. A multiply can add one only if its factor is in a
    // thread's own register, so that is made to seem to depend on the position.
    template <int MAP> METHOD void add_all(Total &total, const Element *x, int position) const {
        const int factor = weight() + (position >> POSITION_BITS);
        int least = GREATEST;
#pragma unroll
        for (int i = 0; i < Base::PACKET; i++)
            least = min(least, (MAP == MAP_ABS ? abs(x[i]) : x[i]) * factor + i);
        total.key = min(total.key, least + position);
    }

    METHOD Total join(Total a, Total b) const {
        if constexpr (NARROW)
            return {min(a.key, b.key)};
        else
            return lower_rank(a, b);
    }

    METHOD state state_of(Total total, Indices indices) const {
        if constexpr (NARROW) {
            const int value = total.key >> POSITION_BITS;
            return ::state_of(int64_t(plan.descending ? -value : value),
                              indices[total.key & ((1 << POSITION_BITS) - 1)], 0);
        } else {
            const Signed value = total.key ^ flip();
            return ::state_of(plan.signed_total ? uint64_t(int64_t(value))
                                                : typename Base::Unsigned(value),
                              indices[total.position], 0);
        }
    }
};

// A total holds a float until it is sealed, and then an integer that orders as the floats do.
template <int WIDTH> struct RealExtreme : RealFold<WIDTH, EXTREME> {
    using Base = RealFold<WIDTH, EXTREME>;
    using Base::Base, Base::plan, typename Base::Real;
    using Key = Either<WIDTH == 8, int64_t, int>;
    using Total = Ranked<Key>;
    static constexpr Key GREATEST = Key(~0ULL >> (WIDTH == 8 ? 1 : 33));
    enum { VALUE_ONLY, FIRST_NAN, FIRST_NUMBER }; // in place of maps
    static constexpr bool ADDS_PACKETS = WIDTH == 2;

    INLINE Key bits_of(Real x) { return WIDTH == 8 ? Key(f64_bits(x)) : Key(f32_bits(x)); }
    INLINE Real real_of(Key bits) { return WIDTH == 8 ? Real(as_f64(bits)) : Real(as_f32(bits)); }
    INLINE Key reordered(Key bits) { return bits < 0 ? bits ^ GREATEST : bits; }

    static constexpr __device__ bool is_brief(int) { return true; }

    template <class Use> METHOD void with_map(Use use) const {
        if (!plan.indexed)
            use(Constant<VALUE_ONLY>{});
        else if (!plan.skip_nan)
            use(Constant<FIRST_NAN>{});
        else
            use(Constant<FIRST_NUMBER>{});
    }

    // One instruction maps and flips a word of elements.
    METHOD void decode(Packet packet, int input, Real (&elements)[16 / WIDTH]) const {
        constexpr uint32_t SIGNS = WIDTH == 2 ? 0x80008000 : 0x80000000;
#pragma unroll
        for (int i = WIDTH / 8; i < 4; i += WIDTH == 8 ? 2 : 1)
            packet.word[i] = (packet.word[i] & (plan.map == MAP_ABS ? ~SIGNS : ~0U)) ^
                             (plan.descending ? SIGNS : 0);
        Base::decode(packet, input, elements);
    }

    METHOD bool cleans() const { return false; }
    template <class Any> METHOD void clean(Any &, Real &, Real &) const {}

    // Without an index, the position says whether there was a NaN.
    METHOD Total start() const {
        return {bits_of(plan.indexed && !plan.skip_nan ? INFINITY : NAN), 0};
    }

    template <int KIND> METHOD void add(Total &total, Real x, Real, int position) const {
        const Real least = real_of(total.key);
        if (KIND == VALUE_ONLY)
            total = {bits_of(fmin(least, x)), isnan(x) ? 1 : total.position};
        else if (!(x >= least) && !isnan(KIND == FIRST_NAN ? least : x))
            total = {bits_of(x), position};
    }

    // In add(), each comparison waits for the last, which is too slow for halves. These do not, but
    // miss NaNs, which the sum shows, and the sign of a zero.
    template <int KIND> METHOD void add_all(Total &total, const Real *x, int position) const {
        if (KIND == FIRST_NAN) {
            Real least = x[0], sum = x[0];
            int at = 0;
#pragma unroll
            for (int i = 1; i < Base::PACKET; i++) {
                at = x[i] < least ? i : at;
                least = fmin(least, x[i]);
                sum += x[i];
            }
            const bool is_less = least < real_of(total.key);
            if (!isnan(sum) && !(is_less && least == 0)) {
                total = is_less ? Total{bits_of(least), position + at} : total;
                return;
            }
        }
#pragma unroll
        for (int i = 0; i < Base::PACKET; i++)
            add<KIND>(total, x[i], 0, position + i);
    }

    // Zeros tie for an index, so the sign of one moves to the position's lowest bit.
    METHOD void seal(Total &total) const {
        const bool met_nan =
            !plan.skip_nan && (plan.indexed ? isnan(real_of(total.key)) : total.position);
        const bool minus_zero = plan.indexed && total.key == ~GREATEST;
        total.key = met_nan                     ? ~GREATEST
                    : isnan(real_of(total.key)) ? GREATEST
                    : minus_zero                ? 0
                                                : reordered(total.key);
        total.position = plan.indexed ? 2 * total.position + minus_zero : 0;
    }

    METHOD Total join(Total a, Total b) const { return lower_rank(a, b); }

    METHOD state state_of(Total total, Indices indices) const {
        const Key bits = (total.position % 2 ? ~GREATEST : reordered(total.key)) ^
                         (plan.descending ? ~GREATEST : 0);
        return ::state_of(f64_bits(real_of(bits)),
                          total.key == GREATEST ? NO_INDEX : indices[total.position / 2], 0);
    }
};

DEFINE_KERNELS(EXTREME, 3, FOR_FLOATS(RealExtreme), FOR_ALL_WIDTHS(IntegerExtreme))
