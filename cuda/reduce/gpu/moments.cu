// Means and variances, in one pass.
#include "reals.cuh"

// A thread measures from its first element. Of so few, that leaves little to cancel.
template <int WIDTH> struct RealMoments : RealFold<WIDTH, MOMENTS> {
    using Base = RealFold<WIDTH, MOMENTS>;
    using Base::Base, Base::plan, Base::range, typename Base::Real, typename Base::Sum;
    static constexpr bool CAN_LEAVE_RANGE = true;

    // Until it is sealed, it has the sums of the gaps from `origin` and of their squares.
    struct Total {
        Sum offset, deviations;
        Real origin;
        unsigned notes; // count the elements that are not skipped
    };

    INLINE Real count_of(Total total) { return Real(total.notes % EXTREMES_NOTE); }

    METHOD Total start() const { return {}; }
    METHOD bool cleans() const { return false; }

    template <int> METHOD void add(Total &total, Real x, Real, int) {
        const bool skipped = plan.skip_nan && isnan(x);
        total.origin = total.notes == 0 && !skipped ? x : total.origin;
        x = skipped ? total.origin : x;
        total.notes += !skipped;
        if constexpr (WIDTH < 8) { // only a rescue keeps an infinite mean
            range.greatest_size = fmaxf(range.greatest_size, fabsf(x));
        } else {
            range.template watch<MAP_SQUARE>(x, x);
            range.large = isinf(x) ? ~0U : range.large;
        }
        const Sum gap = exact_sum(x, -total.origin);
        total.offset = Base::plus(total.offset, gap);
        total.deviations = Base::plus(total.deviations, gap * gap);
    }

    METHOD void seal(Total &total) const {
        const Sum sum = tidied(total.offset);
        total.offset = sum / fmax(count_of(total), Real(1));
        total.deviations = total.deviations - sum * total.offset;
        Base::seal(total);
    }

    // Chan, Golub and LeVeque's update.
    METHOD Total join(Total a, Total b) const {
        const unsigned notes = a.notes + b.notes;
        if (a.notes % EXTREMES_NOTE && b.notes % EXTREMES_NOTE) {
            const Sum gap = tidied(exact_sum(b.origin, -a.origin) + (b.offset - a.offset));
            const Sum shift = gap * count_of(b) / (count_of(a) + count_of(b));
            a.offset = a.offset + shift;
            a.deviations = a.deviations + b.deviations + gap * shift * count_of(a);
        } else if (b.notes % EXTREMES_NOTE) {
            a = b;
        }
        a.notes = notes;
        return a;
    }

    METHOD bool doubts(Total total) const {
        return total.notes >= EXTREMES_NOTE && has_doubts(total.deviations, true);
    }

    METHOD state state_of(Total total, Indices) const {
        const double deviations = as_double(total.deviations);
        return moments_state(total.notes % EXTREMES_NOTE, total.origin, as_double(total.offset),
                             deviations < 0 ? 0 : deviations);
    }
};

template <int WIDTH> struct IntegerMoments : IntegerFold<WIDTH, MOMENTS> {
    using Base = IntegerFold<WIDTH, MOMENTS>;
    using Base::Base, Base::plan, typename Base::Element;

    struct Total {
        typename Base::Sum sum, squares;
    };

    METHOD Total start() const { return {}; }

    template <int> METHOD void add(Total &total, Element x, Element, int) const {
        total.sum += this->value(x);
        total.squares += this->product(x, x);
    }

    METHOD Total join(Total a, Total b) const { return {a.sum += b.sum, a.squares += b.squares}; }

    // Modulo 2^192.
    INLINE state times(state a, state b) {
        state product = exact_product(false, a.word[0], b.word[0]);
        product = add_exact(product,
                            ::state_of(0, a.word[0] * b.word[1], __umul64hi(a.word[0], b.word[1])));
        product = add_exact(product,
                            ::state_of(0, a.word[1] * b.word[0], __umul64hi(a.word[1], b.word[0])));
        product.word[2] += a.word[0] * b.word[2] + a.word[1] * b.word[1] + a.word[2] * b.word[0];
        return product;
    }

    // The sums are exact, so the textbook formula cancels nothing.
    METHOD state state_of(Total total, Indices indices) const {
        const double inverse = 1.0 / indices.count;
        if constexpr (WIDTH <= 2) {
            const int64_t sum = total.sum,
                          spread = int64_t(total.squares) * indices.count - sum * sum;
            const int origin = int(sum) / indices.count;
            return moments_state(indices.count, origin,
                                 double(int(sum) - origin * indices.count) * inverse,
                                 double(spread) * inverse);
        } else {
            const state sum = exact_state(total.sum), count = ::state_of(indices.count, 0, 0);
            const state spread =
                add_exact(times(exact_state(total.squares), count), negate_exact(times(sum, sum)));
            // A quarter of a mean fits a signed word, whatever the rounding.
            const int64_t quarter = int64_t(exact_as_real(sum) * inverse * 0.25);
            const int64_t rest = int64_t(sum.word[0] - uint64_t(quarter) * 4 * indices.count);
            return moments_state(indices.count, 4 * double(quarter), double(rest) * inverse,
                                 exact_as_real(spread) * inverse);
        }
    }
};

DEFINE_KERNELS(MOMENTS, 3, FOR_FLOATS(RealMoments), FOR_ALL_WIDTHS(IntegerMoments))
