// Float sums in the type of their total. Along rows of a warp they follow the summation tree.
#pragma once

#include "reals.cuh"

// Folds terms[0], terms[STEP], ... by halving.
template <int COUNT, int STEP = 1, class Real> INLINE Real halve(const Real *terms) {
    if constexpr (COUNT == 1)
        return terms[0];
    else
        return halve<COUNT / 2, 2 * STEP>(terms) + halve<COUNT / 2, 2 * STEP>(terms + STEP);
}

template <int WIDTH, class Sum>
struct Tree : RealFold<WIDTH, sizeof(Sum) == 4 ? SUM_F32 : SUM_REAL, BY_TREE> {
    using Base = RealFold<WIDTH, sizeof(Sum) == 4 ? SUM_F32 : SUM_REAL, BY_TREE>;
    using Base::Base, Base::plan, Base::range, Base::PACKET, typename Base::Element;
    static constexpr bool TAKES_PAIRS = true, CAN_LEAVE_RANGE = sizeof(Sum) == 4 || WIDTH == 8;

    static constexpr int ROW_TOTALS = 2 * PACKET;

    struct __attribute__((packed, aligned(4))) Total { // padding would take registers
        Sum sum;
        unsigned notes;
    };

    METHOD Total start() const { return {}; }
    METHOD Total join(Total a, Total b) const { return {a.sum + b.sum, a.notes + b.notes}; }
    METHOD bool doubts(Total total) const {
        return total.notes >= EXTREMES_NOTE && has_doubts(total.sum, map_multiplies(plan.map));
    }
    METHOD state state_of(Total total, Indices) const {
        return Base::sum_state(total.sum, total.notes);
    }

    enum { ANY_MAP = MAP_DIFFERS }; // which also skips NaN

    template <int MAP> METHOD Sum term(Element x, Element y, unsigned &notes) {
        if (CAN_LEAVE_RANGE)
            range.template watch<MAP == ANY_MAP ? MAP_PRODUCT : MAP>(x, y);
        if (MAP != ANY_MAP)
            return MAP == MAP_VALUE ? x : MAP == MAP_ABS ? fabs(x) : Sum(x) * y;
        const bool skipped = plan.skip_nan && (isnan(x) || isnan(y));
        notes += skipped;
        const Sum first = Sum(x) - (plan.map >= MAP_DISTANCE ? y : 0);
        const Sum factor = plan.map == MAP_PRODUCT ? y : map_multiplies(plan.map) ? first : 1;
        return skipped                                            ? 0
               : plan.map == MAP_VALUE || plan.map == MAP_PRODUCT ? first * factor
                                                                  : fabs(first * factor);
    }

    // Gives the sum of each column of four packets, in pairs.
    template <int MAP, bool ALONG, int COUNT>
    METHOD void sum_quad(const Quad &xs, const Quad &ys, Total (&totals)[COUNT],
                         Sum (&sums)[PACKET]) {
        Sum pairs[2][PACKET];
#pragma unroll
        for (int row = 0; row < 4; row++) {
            Element x[PACKET], y[PACKET] = {};
            this->decode(xs.of[row], IN_X, x);
            if (map_is_binary(MAP))
                this->decode(ys.of[row], IN_Y, y);
#pragma unroll
            for (int i = 0; i < PACKET; i++) {
                const Sum one = term<MAP>(x[i], y[i], totals[ALONG ? 0 : i].notes);
                pairs[row / 2][i] = row % 2 ? pairs[row / 2][i] + one : one;
            }
        }
#pragma unroll
        for (int i = 0; i < PACKET; i++)
            sums[i] = pairs[0][i] + pairs[1][i];
    }

    // Along a row, a thread's 16 packets lie in consecutive rows of the leaf, which it pairs up.
    // The first eight have one set of totals, and the others a second.
    template <int MAP, bool ALONG, int COUNT>
    METHOD void add_quad(Total (&totals)[COUNT], const Quad &x, const Quad &y, int first) {
        Sum sums[PACKET];
        sum_quad<MAP, ALONG>(x, y, totals, sums);
#pragma unroll
        for (int i = 0; i < PACKET; i++) {
            if (ALONG && first >= 8)
                totals[COUNT - PACKET + i].sum += sums[i];
            else
                totals[i].sum += sums[i];
        }
    }

    template <bool ALONG, int COUNT>
    METHOD void add_batch(Total (&totals)[COUNT], const Quad &x, const Quad &y, int first) {
        const int map = plan.skip_nan ? ANY_MAP : plan.map;
        if (map == MAP_VALUE) {
            add_quad<MAP_VALUE, ALONG>(totals, x, x, first);
            add_quad<MAP_VALUE, ALONG>(totals, y, y, first);
        } else if (map == MAP_PRODUCT) {
            add_quad<MAP_PRODUCT, ALONG>(totals, x, y, first);
        } else {
            const bool pairs = map_is_binary(plan.map);
            Quad one = x;
#pragma unroll 1
            for (int left = pairs ? 1 : 2; left > 0; left--, one = y) {
                if (map == MAP_ABS)
                    add_quad<MAP_ABS, ALONG>(totals, one, one, first);
                else if (map == MAP_SQUARE)
                    add_quad<MAP_PRODUCT, ALONG>(totals, one, one, first);
                else
                    add_quad<ANY_MAP, ALONG>(totals, one, pairs ? Quad(y) : Quad(one), first);
            }
        }
    }

    // The widest team adds its two rows, and then halves that.
    METHOD Total join_team(Total (&totals)[ROW_TOTALS], int team_log2) const {
        constexpr int ROW_THREADS = LEAF_ROW / PACKET;
        Sum sums[PACKET];
#pragma unroll
        for (int i = 0; i < PACKET; i++)
            sums[i] = totals[i].sum + totals[PACKET + i].sum;
#pragma unroll
        for (int distance = ROW_THREADS; distance > 0; distance /= 2) {
            if (distance >> team_log2)
                continue;
#pragma unroll
            for (Sum &sum : sums)
                sum += __shfl_xor_sync(ALL_LANES, sum, distance);
        }
        Total total{halve<PACKET>(sums), totals[0].notes};
        this->seal(total);
        if (__any_sync(ALL_LANES, total.notes)) {
#pragma unroll 1
            for (int level = 0; level < team_log2; level++)
                total.notes += __shfl_xor_sync(ALL_LANES, total.notes, 1 << level);
        }
        return total;
    }
};
