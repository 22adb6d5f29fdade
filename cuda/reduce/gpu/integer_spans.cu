// The minimum, the maximum and the sum of integers, in one pass.
#include "integers.cuh"

template <int WIDTH> struct IntegerSpan : IntegerFold<WIDTH, SPAN_INT> {
    using Base = IntegerFold<WIDTH, SPAN_INT>;
    using Base::Base, Base::GREATEST, typename Base::Element;

    struct Total {
        Either<WIDTH <= 2, int, typename Base::Sum> sum;
        typename Base::Signed least, greatest; // keys
    };

    static constexpr __device__ bool is_brief(int) { return true; }

    METHOD Total start() const { return {{}, GREATEST, ~GREATEST}; }

    // The extremes of truths follow from their sum.
    enum { NUMBERS, TRUTHS };
    METHOD bool has_truths() const { return WIDTH == 1 && this->arguments.launch.has_truths; }

    template <class Use> METHOD void with_map(Use use) const {
        if (has_truths())
            use(Constant<TRUTHS>{});
        else
            use(Constant<NUMBERS>{});
    }

    template <int KIND> METHOD void add(Total &total, Element x, Element, int) const {
        total.sum += this->value(x);
        if (KIND == TRUTHS)
            return;
        total.least = min(total.least, this->key_of(x));
        total.greatest = max(total.greatest, this->key_of(x));
    }

    METHOD Total join(Total a, Total b) const {
        return {a.sum += b.sum, min(a.least, b.least), max(a.greatest, b.greatest)};
    }

    METHOD state state_of(Total total, Indices indices) const {
        state span = exact_state(total.sum);
        if (has_truths())
            total = {total.sum, span.word[0] == indices.count, span.word[0] > 0};
        span.word[LEAST_WORD] = this->word_of(this->key_of(total.least));
        span.word[GREATEST_WORD] = this->word_of(this->key_of(total.greatest));
        return span;
    }
};

DEFINE_KERNELS(SPAN_INT, 3, FOR_ALL_WIDTHS(IntegerSpan))
