// The sums for cosines and Jaccard distances. Bytes are reals if the two have different scales.
#include "reals.cuh"

template <int WIDTH> struct IntegerSums : IntegerFold<WIDTH, SUMS> {
    using Base = IntegerFold<WIDTH, SUMS>;
    using Base::Base, Base::plan, typename Base::Element;
    static constexpr bool TAKES_PAIRS = true;

    struct Total {
        typename Base::Sum sums[3];
    };

    template <class Use> METHOD void with_map(Use use) const {
        if (plan.map == MAP_COSINE)
            use(Constant<MAP_COSINE>{});
        else
            use(Constant<MAP_JACCARD>{});
    }

    METHOD Total start() const { return {}; }

    template <int MAP> METHOD void add(Total &total, Element x, Element y, int) const {
        if constexpr (MAP == MAP_COSINE) {
            total.sums[0] += this->product(x, y);
            total.sums[1] += this->product(x, x);
            total.sums[2] += this->product(y, y);
        } else {
            total.sums[0] += Base::sum_of(this->distance(x, y));
            total.sums[1] += this->value(this->key_of(x) < this->key_of(y) ? y : x);
        }
    }

    METHOD Total join(Total a, Total b) const {
#pragma unroll
        for (int i = 0; i < 3; i++)
            a.sums[i] += b.sums[i];
        return a;
    }

    METHOD state state_of(Total total, Indices) const {
        state sums{};
#pragma unroll
        for (int i = 0; i < 3; i++)
            sums.word[2 * i] = f64_bits(exact_as_real(exact_state(total.sums[i])));
        return sums;
    }
};

template <int WIDTH> struct RealSums : RealFold<WIDTH, SUMS> {
    using Base = RealFold<WIDTH, SUMS>;
    using Base::Base, Base::arguments, Base::plan, Base::range, typename Base::Element,
        typename Base::Sum;
    static constexpr bool TAKES_PAIRS = true, CAN_LEAVE_RANGE = WIDTH > 1;
    static constexpr int COUNT = WIDTH == 1 ? 2 : 3; // bytes have no infinite distance

    struct OfBytes {
        Sum sums[COUNT];
    };
    struct OfFloats : OfBytes {
        unsigned notes;
    };
    using Total = Either<WIDTH == 1, OfBytes, OfFloats>;

    METHOD void clean(Total &total, Element &x, Element &y) const {
        if constexpr (WIDTH > 1)
            Base::clean(total, x, y);
    }

    METHOD void seal(Total &total) const {
        if constexpr (WIDTH > 1)
            Base::seal(total);
    }

    template <class Use> METHOD void with_map(Use use) const {
        if (WIDTH == 1 || plan.map == MAP_JACCARD)
            use(Constant<MAP_JACCARD>{});
        else if constexpr (WIDTH > 1)
            use(Constant<MAP_COSINE>{});
    }

    METHOD Total start() const { return {}; }

    INLINE Sum add_product(Sum sum, Element x, Element y) {
        if constexpr (WIDTH == 2) // a float holds it exactly
            return Base::plus(sum, x * y);
        else
            return sum + exact_product(x, y);
    }

    template <int MAP> METHOD void add(Total &total, Element x, Element y, int) {
        Sum *sums = total.sums;
        if constexpr (WIDTH == 1) {
            const split_scale *scales = arguments.launch.scales;
            const float gap = scaled_gap(arguments.launch, x, y);
            sums[0] = Base::plus(sums[0], fabsf(gap));
            sums[1] = sums[1] + (gap < 0 ? Pair{y * scales[IN_Y].high, y * scales[IN_Y].low}
                                         : Pair{x * scales[IN_X].high, x * scales[IN_X].low});
        } else if constexpr (MAP == MAP_COSINE) {
            range.template watch<MAP>(x, y);
            sums[0] = add_product(sums[0], x, y);
            sums[1] = add_product(sums[1], x, x);
            sums[2] = add_product(sums[2], y, y);
        } else {
            range.template watch<MAP>(x, y);
            const Element greater = x < y ? y : x, lesser = x < y ? x : y;
            sums[0] = sums[0] + exact_sum(greater, -lesser);
            sums[1] = sums[1] + greater;
            sums[2] = sums[2] + lesser;
        }
    }

    METHOD Total join(Total a, Total b) const {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            a.sums[i] = a.sums[i] + b.sums[i];
        if constexpr (WIDTH > 1)
            a.notes += b.notes;
        return a;
    }

    METHOD bool doubts(Total total) const {
        bool any = false;
#pragma unroll
        for (const Sum &sum : total.sums)
            any |= has_doubts(sum, plan.map == MAP_COSINE);
        return any && total.notes >= EXTREMES_NOTE;
    }

    METHOD state state_of(Total total, Indices) const {
        state sums{};
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            sums.word[2 * i] = f64_bits(as_double(total.sums[i]));
        return sums;
    }
};

DEFINE_KERNELS(SUMS, 2, FOR_ALL_WIDTHS(IntegerSums), FOR_ALL_WIDTHS(RealSums))
