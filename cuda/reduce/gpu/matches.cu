// Counts the elements that match or the pairs that differ, or finds the first or the last match.
#include "reals.cuh"

// In place of maps. Those from MAP_PRODUCT on take pairs.
enum { COUNT = MAP_VALUE, FIND = MAP_MATCH, DIFFER = MAP_DIFFERS, DIFFER_IN_SCALE = MAP_DISTANCE };

template <class Base> struct Matches : Base {
    using Base::Base, Base::plan;
    static constexpr bool TAKES_PAIRS = true;
    static constexpr int POSITIONS = 1 << POSITION_BITS;

    struct Total {
        unsigned tally; // or the mark of a position: the greatest is wanted, and 0 is none
        unsigned notes;
    };

    template <class Use> METHOD void with_map(Use use) const {
        if (plan.map == MAP_MATCH && plan.indexed)
            use(Constant<FIND>{});
        else if (plan.map == MAP_MATCH)
            use(Constant<COUNT>{});
        else if (Base::WIDTH > 1 || !plan.dequantises)
            use(Constant<DIFFER>{});
        else if constexpr (Base::WIDTH == 1)
            use(Constant<DIFFER_IN_SCALE>{});
    }

    METHOD Total start() const { return {}; }
    METHOD void seal(Total &) const {}
    METHOD int mark_of(int position) const {
        return position * (plan.descending ? 1 : -1) + (plan.descending ? 1 : POSITIONS);
    }

    template <int KIND> METHOD void note(Total &total, bool matches, int position) const {
        total.tally = KIND == FIND ? max(total.tally, matches ? mark_of(position) : 0U)
                                   : total.tally + matches;
    }

    METHOD Total join(Total a, Total b) const {
        return {plan.indexed ? max(a.tally, b.tally) : a.tally + b.tally, a.notes + b.notes};
    }

    METHOD state state_of(Total total, Indices indices) const {
        return ::state_of(
            plan.indexed && total.tally
                ? match_mark(&plan,
                             indices[plan.descending ? total.tally - 1 : POSITIONS - total.tally])
                : total.tally,
            total.notes, 0);
    }
};

OUTLINED bool doubles_differ(double x, double x_scale, double y, double y_scale, double tolerance) {
    return !(fabs(x * x_scale - y * y_scale) <= tolerance);
}

template <int WIDTH> struct IntegerMatches : Matches<IntegerFold<WIDTH, MATCHES>> {
    using Base = Matches<IntegerFold<WIDTH, MATCHES>>;
    using Base::Base, Base::arguments, Base::plan, typename Base::Element, typename Base::Unsigned,
        typename Base::Total;

    // A match is decided on the elements as they are stored. Narrow ones come less the lowest.
    METHOD void decode(Packet packet, int input, Element (&elements)[16 / WIDTH]) const {
        if (plan.map == MAP_MATCH)
            this->decode_from(packet, input, int(plan.match_low), elements);
        else
            Base::decode(packet, input, elements);
    }

    // Floats decide all but the pairs that are nearly the tolerance apart.
    METHOD bool differ_in_scale(int x, int y) const {
        const launch &launch = arguments.launch;
        auto real = [](int value) { return as_f32(f32_bits(0x1.8p23F) + value) - 0x1.8p23F; };
        const float excess = fabsf(scaled_gap(launch, real(x), real(y))) - launch.tolerance_f32;
        const float doubt = fmaf(launch.tolerance_f32, 0x1p-21F,
                                 (launch.scales[IN_X].high + launch.scales[IN_Y].high) * 0x1p-26F);
        if (fabsf(excess) > doubt || (x | y) == 0)
            return excess > 0;
        return doubles_differ(x, plan.in[IN_X].scale, y, plan.in[IN_Y].scale,
                              as_f64(plan.tolerance));
    }

    template <int KIND> METHOD void add(Total &total, Element x, Element y, int position) const {
        bool matches;
        if constexpr (KIND == DIFFER_IN_SCALE)
            matches = differ_in_scale(x, y);
        else if constexpr (KIND == DIFFER)
            matches = this->distance(x, y) > Unsigned(min(plan.tolerance, uint64_t(~Unsigned{})));
        else
            matches = (Unsigned(x) - Unsigned(Base::NARROW ? 0 : plan.match_low) <=
                       Unsigned(plan.match_high - plan.match_low)) != plan.match_outside;
        this->template note<KIND>(total, matches, position);
    }
};

template <int WIDTH> struct RealMatches : Matches<RealFold<WIDTH, MATCHES>> {
    using Base = Matches<RealFold<WIDTH, MATCHES>>;
    using Base::Base, Base::arguments, Base::plan, typename Base::Real, typename Base::Total;

    METHOD bool cleans() const { return plan.skip_nan && plan.map == MAP_DIFFERS; }

    // The tolerance is rounded down, so only a distance that rounds to it, or just past, needs
    // doubles.
    METHOD bool differ(float x, float y) const {
        const float tolerance = arguments.launch.tolerance_f32;
        const float greater = x < y ? y : x, lesser = x < y ? x : y;
        if (x == y || __fsub_ru(greater, lesser) <= tolerance)
            return false;
        return __fsub_rd(greater, lesser) <= tolerance
                   ? doubles_differ(x, 1, y, 1, as_f64(plan.tolerance))
                   : true;
    }

    METHOD bool differ(double x, double y) const {
        return !(x == y || fabs(x - y) <= as_f64(plan.tolerance));
    }

    template <int KIND> METHOD void add(Total &total, Real x, Real y, int position) const {
        if constexpr (KIND == DIFFER) {
            this->template note<KIND>(total, differ(x, y), position);
        } else {
            const Real low = WIDTH == 8 ? Real(as_f64(plan.match_low)) : plan.match_low_f32;
            const Real high = WIDTH == 8 ? Real(as_f64(plan.match_high)) : plan.match_high_f32;
            x = plan.match_abs ? fabs(x) : x;
            const bool inside = (x >= low) & (x <= high);
            this->template note<KIND>(
                total, (inside != plan.match_outside) & !(plan.skip_nan & isnan(x)), position);
        }
    }
};

DEFINE_KERNELS(MATCHES, 3, FOR_FLOATS(RealMatches), FOR_ALL_WIDTHS(IntegerMatches))
