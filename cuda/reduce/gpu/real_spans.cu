// The minimum, the maximum and the sum of floats, in one pass.
#include "reals.cuh"

// The extremes pass over NaNs, which the sum shows. They also show whether that can have
// overflowed.
template <int WIDTH> struct RealSpan : RealFold<WIDTH, SPAN_REAL> {
    using Base = RealFold<WIDTH, SPAN_REAL>;
    using Base::Base, typename Base::Real;
    static constexpr bool CAN_LEAVE_RANGE = true;

    struct Total {
        typename Base::Sum sum;
        Real least, greatest;
        unsigned notes;
    };

    static constexpr __device__ bool is_brief(int) { return true; }

    METHOD Total start() const { return {{}, INFINITY, -INFINITY, 0}; }

    METHOD void clean(Total &total, Real &x, Real &term) const {
        total.notes += isnan(x);
        term = isnan(x) ? 0 : x;
    }

    template <int> METHOD void add(Total &total, Real x, Real term, int) const {
        total = {Base::plus(total.sum, term), fmin(total.least, x), fmax(total.greatest, x),
                 total.notes};
    }

    METHOD Total join(Total a, Total b) const {
        return {a.sum + b.sum, fmin(a.least, b.least), fmax(a.greatest, b.greatest),
                a.notes + b.notes};
    }

    METHOD bool doubts(Total total) const {
        return has_doubts(total.sum, false) &&
               fmax(-total.least, total.greatest) > Real(WIDTH == 8 ? 0x1p1000 : 0x1p100);
    }

    METHOD state state_of(Total total, Indices) const {
        state span = Base::sum_state(as_double(total.sum), total.notes);
        const bool met_nan = is_nan(real_word(span, 0));
        span.word[LEAST_WORD] = met_nan ? QUIET_NAN : f64_bits(total.least);
        span.word[GREATEST_WORD] = met_nan ? QUIET_NAN : f64_bits(total.greatest);
        return span;
    }
};

DEFINE_KERNELS(SPAN_REAL, 3, FOR_FLOATS(RealSpan))
