// Float sums that must be more accurate than their elements. Bytes come here if the two inputs have
// different scales, and doubles for the maps that take a logarithm.
#include "pair_functions.cuh"
#include "tree_sums.cuh"

template <int WIDTH> struct RealSum : RealFold<WIDTH, SUM_REAL> {
    using Base = RealFold<WIDTH, SUM_REAL>;
    using Base::Base, Base::arguments, Base::plan, Base::range, typename Base::Element,
        typename Base::Sum;
    static constexpr bool TAKES_PAIRS = WIDTH != 8, CAN_LEAVE_RANGE = WIDTH != 1;

    struct Total {
        Sum sum;
        unsigned notes;
    };

    template <class Use> METHOD void with_map(Use use) const {
        if constexpr (WIDTH == 1)
            use(Constant<MAP_DISTANCE>{});
        else if (WIDTH == 8 || map_takes_log(plan.map))
            use(Constant<MAP_ENTROPY>{});
        else if constexpr (WIDTH == 8)
            return;
        else if (plan.map == MAP_VALUE)
            use(Constant<MAP_VALUE>{});
        else if (plan.map == MAP_ABS)
            use(Constant<MAP_ABS>{});
        else if (plan.map == MAP_SQUARE)
            use(Constant<MAP_SQUARE>{});
        else
            use(Constant<MAP_SQUARED_DISTANCE>{});
    }

    static constexpr __device__ bool is_brief(int map) { return WIDTH < 8 && map <= MAP_ABS; }

    METHOD Total start() const { return {}; }

    METHOD void clean(Total &total, Element &x, Element &y) const {
        Base::clean(total, x, y, plan.map == MAP_LOG_ENERGY);
    }

    // Zero, infinity and NaN get some finite logarithm, and their own factor then does what is
    // right.
    METHOD Pair entropy_term(float x) const {
        const Pair term = pair_log(isfinite(x) ? x : 2) * -x;
        const bool of_squares = plan.map == MAP_SQUARE_ENTROPY;
        return term * (of_squares ? 2 * x : x < 0 ? NAN : 1);
    }

    METHOD double entropy_term(double x) const {
        const double logarithm = vf64_log(plan.map == MAP_ENTROPY ? x : fabs(x), false);
        if (plan.map == MAP_LOG_ENERGY)
            return 2 * logarithm;
        return is_zero(x) ? 0 : -logarithm * x * (plan.map == MAP_ENTROPY ? 1 : 2 * x);
    }

    template <int MAP> METHOD void add(Total &total, Element x, Element y, int) {
        if constexpr (WIDTH == 1) {
            const float gap = fabsf(scaled_gap(arguments.launch, x, y));
            total.sum = Base::plus(total.sum, gap * (plan.map == MAP_DISTANCE ? 1 : gap));
            return;
        }
        range.template watch<MAP>(x, y);
        if constexpr (MAP == MAP_ENTROPY)
            total.sum = total.sum + entropy_term(x);
        else if constexpr (MAP == MAP_SQUARED_DISTANCE)
            total.sum = total.sum + exact_sum(x, -y) * exact_sum(x, -y);
        else if constexpr (MAP == MAP_SQUARE && WIDTH == 4)
            total.sum = total.sum + exact_product(x, x);
        else
            total.sum = Base::plus(total.sum, MAP == MAP_SQUARE ? x * x
                                              : MAP == MAP_ABS  ? fabs(x)
                                                                : x);
    }

    METHOD Total join(Total a, Total b) const { return {a.sum + b.sum, a.notes + b.notes}; }

    METHOD bool doubts(Total total) const {
        return total.notes >= EXTREMES_NOTE && has_doubts(total.sum, map_multiplies(plan.map));
    }

    METHOD state state_of(Total total, Indices) const {
        return Base::sum_state(as_double(total.sum), total.notes);
    }
};

DEFINE_KERNELS(SUM_REAL, 3, Tree<8, double>, Tree<4, double>, FOR_ALL_WIDTHS(RealSum))
