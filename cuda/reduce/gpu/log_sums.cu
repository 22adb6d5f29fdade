// Log-sum-exp and p-norms, as sums under a running maximum.
#include "pair_functions.cuh"

template <int WIDTH> struct LogSum : RealFold<WIDTH, LOG_SUM> {
    using Base = RealFold<WIDTH, LOG_SUM>;
    using Base::Base, Base::arguments, Base::plan, typename Base::Real, typename Base::Sum;

    struct Total {
        Sum rest;
        Real top;
    };

    METHOD Total start() const { return {Sum{-1}, plan.map == MAP_ABS ? 0 : -INFINITY}; }
    METHOD bool cleans() const { return false; }
    METHOD void clean(Total &, Real &, Real &) const {}
    METHOD void seal(Total &) const {}

    INLINE Pair worth(float low, float top, bool of_powers, Pair p) {
        return pair_exp(!of_powers ? exact_sum(low, -top)
                        : low > 0  ? tidied(tidied(pair_log(low) - pair_log(top)) * p)
                                   : Pair{-INFINITY});
    }

    // Long enough to be compiled once. A NaN leads.
    static __device__ __noinline__ Total joined(Total a, Total b, bool of_powers, Sum p) {
        const bool a_leads = a.top >= b.top || isnan(a.top);
        const Total high = a_leads ? a : b, low = a_leads ? b : a;
        Sum factor{1};
        if (low.top != high.top && isfinite(high.top)) {
            if constexpr (WIDTH == 8)
                factor = of_powers ? vf64_ratio_power(low.top, high.top, p, false)
                                   : vf64_exp(low.top - high.top, false);
            else
                factor = worth(low.top, high.top, of_powers, p);
        }
        return {high.rest + tidied(low.rest + Real(1)) * factor, high.top};
    }

    METHOD Total join(Total a, Total b) const {
        if constexpr (WIDTH == 8)
            return joined(a, b, plan.map == MAP_ABS, plan.parameter);
        else
            return joined(a, b, plan.map == MAP_ABS,
                          {arguments.launch.p_high, arguments.launch.p_low});
    }

    template <int> METHOD void add(Total &total, Real x, Real, int) const {
        if (!(plan.skip_nan && isnan(x)))
            total = join(total, {{}, plan.map == MAP_ABS ? fabs(x) : x});
    }

    METHOD state state_of(Total total, Indices) const {
        return ::state_of(f64_bits(total.top), f64_bits(as_double(total.rest)), 0);
    }
};

DEFINE_KERNELS(LOG_SUM, 3, FOR_FLOATS(LogSum))
