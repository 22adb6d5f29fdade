// Exact sums of integers.
#include "integers.cuh"

template <int WIDTH> struct IntegerSum : IntegerFold<WIDTH, SUM_INT> {
    using Base = IntegerFold<WIDTH, SUM_INT>;
    using Base::Base, Base::plan, typename Base::Element;
    using Total = typename Base::Sum;
    static constexpr bool TAKES_PAIRS = true;

    template <class Use> METHOD void with_map(Use use) const {
        if (plan.map == MAP_VALUE)
            use(Constant<MAP_VALUE>{});
        else if (plan.map == MAP_PRODUCT)
            use(Constant<MAP_PRODUCT>{});
        else if (plan.map == MAP_ABS)
            use(Constant<MAP_ABS>{});
        else if (plan.map == MAP_SQUARE)
            use(Constant<MAP_SQUARE>{});
        else
            use(Constant<MAP_DISTANCE>{});
    }

    static constexpr __device__ bool is_brief(int map) {
        return map <= MAP_ABS || (WIDTH <= 2 && map != MAP_DISTANCE);
    }

    METHOD Total start() const { return {}; }

    template <int MAP> METHOD void add(Total &total, Element x, Element y, int) const {
        if constexpr (MAP == MAP_VALUE)
            total += this->value(x);
        else if constexpr (MAP == MAP_ABS)
            total += Base::sum_of(this->size_of(x));
        else if constexpr (MAP == MAP_DISTANCE) // or its square
            total += Base::product_of(this->distance(x, y),
                                      plan.map == MAP_DISTANCE ? 1 : this->distance(x, y));
        else
            total += this->product(x, y);
    }

    METHOD Total join(Total a, Total b) const { return a += b; }
    METHOD state state_of(Total total, Indices) const { return exact_state(total); }
};

DEFINE_KERNELS(SUM_INT, 3, FOR_ALL_WIDTHS(IntegerSum))
