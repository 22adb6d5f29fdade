// How a team of 1 to 32 threads reads elements and folds them: by wide loads, or by converting.
//
// Each reader has
//   leaf():  folds up to ITEMS elements a thread, from `first` on. A float sum comes back as the
//            whole team's, which for a warp follows the summation tree; any other state as the
//            thread's own.
//   batch(): folds one thread's ACROSS_BATCH elements, which are `step` apart, for each of ABREAST
//            neighbouring results.
#pragma once

#include <cuda/std/type_traits>

#include "combine.h"
#include "gpu_launch.h"

constexpr unsigned ALL_LANES = 0xffffffff;

struct Team {
    int size, member;
};

template <int ABREAST> struct States { state of[ABREAST]; };

template <int COMBINER> INLINE state shuffle(state value, int lane) {
    using Word = cuda::std::conditional_t<COMBINER == SUM_F32, uint32_t, uint64_t>;
#pragma unroll
    for (int word = 0; word < state_words(COMBINER); word++)
        value.word[word] = __shfl_sync(ALL_LANES, Word(value.word[word]), lane);
    return value;
}

// Folds terms[0], terms[STEP], ... by halving.
template <int COUNT, int STEP = 1, class Real> INLINE Real halve(const Real *terms) {
    if constexpr (COUNT == 1)
        return terms[0];
    else
        return halve<COUNT / 2, 2 * STEP>(terms) + halve<COUNT / 2, 2 * STEP>(terms + STEP);
}

// Folds terms[0], terms[STEP], ... in neighbouring pairs.
template <int COUNT, int STEP = 1, class Real> INLINE Real pair_up(const Real *terms) {
    if constexpr (COUNT == 1)
        return terms[0];
    else
        return pair_up<COUNT / 2, STEP>(terms) + pair_up<COUNT / 2, STEP>(terms + COUNT / 2 * STEP);
}

// Each thread has COUNT neighbouring terms of a row. Pairs up the team's rows, and halves the last.
template <int COUNT, class Real> INLINE Real sum_team(Real (&terms)[COUNT], Team team) {
    constexpr int ROW_THREADS = LEAF_ROW / COUNT;
    auto add_from = [&](int distance) {
#pragma unroll
        for (Real &term : terms)
            term += __shfl_xor_sync(ALL_LANES, term, distance);
    };
#pragma unroll
    for (int distance = ROW_THREADS; distance < WARP; distance *= 2)
        if (distance < team.size)
            add_from(distance);
#pragma unroll
    for (int distance = ROW_THREADS / 2; distance > 0; distance /= 2)
        if (distance < team.size)
            add_from(distance);
    return halve<COUNT>(terms);
}

INLINE state sum_state(float sum) { return f32_state(sum); }
INLINE state sum_state(double sum) { return real_state(sum, 0, 0, 0); }

template <int COMBINER> using SumOf = cuda::std::conditional_t<COMBINER == SUM_F32, float, double>;

template <int TYPE, int MAP, int COMBINER_> struct WideReader {
    static constexpr int COMBINER = COMBINER_;
    static constexpr int AXES = WIDE_AXES;
    static constexpr int ABREAST = 1;
    static constexpr int BYTES = type_bytes(TYPE);
    static constexpr int ITEMS = thread_items(true, TYPE);
    static constexpr int PACKET = 16 / BYTES; // elements in one load
    static constexpr int PACKETS = ITEMS / PACKET;
    // Leaves each thread the registers to have all its loads in flight.
    static constexpr int LOADS = PACKETS * (map_is_binary(MAP) ? 2 : 1);
    static constexpr bool WIDENS = TYPE == NADIR_F32 && COMBINER == SUM_F64;
    static constexpr int RESIDENT_BLOCKS = LOADS <= 8 && !WIDENS ? 3 : LOADS <= 16 ? 2 : 1;
    static constexpr int RESIDENT_BLOCKS_ACROSS = COMBINER == MOMENTS ? 3 : 4;
    using Bits = cuda::std::conditional_t<BYTES == 8, uint64_t, uint32_t>;
    using Real = SumOf<COMBINER>;

    // A thread's elements, packed as in memory. Those past the end are 0.
    template <int COUNT> struct Packets {
        uint32_t words[4 * COUNT];

        __device__ __forceinline__ Bits operator[](int item) const {
            if constexpr (BYTES == 8)
                return uint64_t(words[2 * item + 1]) << 32 | words[2 * item];
            else
                return words[item * BYTES / 4] >> (item * BYTES % 4 * 8) &
                       0xffffffffU >> (32 - 8 * BYTES);
        }
    };
    using Items = Packets<PACKETS>;

    // In a float sum a thread's packets lie in consecutive rows of the leaf, and otherwise a whole
    // team's width apart.
    INLINE int position(Team team, int item) {
        const int abreast = is_float_sum(COMBINER) ? min(team.size, LEAF_ROW / PACKET) : team.size;
        const int place_in_row = team.member & (abreast - 1);
        const int first_packet = (team.member - place_in_row) * PACKETS + place_in_row;
        return (first_packet + item / PACKET * abreast) * PACKET + item % PACKET;
    }

    INLINE void load_packet(const char *from, uint32_t *words) {
        const uint4 packet = __ldg(reinterpret_cast<const uint4 *>(from));
        words[0] = packet.x, words[1] = packet.y, words[2] = packet.z, words[3] = packet.w;
    }

    // The packet's first `count` elements, where one load will not do. `words` starts as 0.
    INLINE void load_pieces(const char *from, int count, uint32_t *words) {
        constexpr int PIECE = BYTES < 4 ? BYTES : 4;
#pragma unroll
        for (int byte = 0; byte < 16; byte += PIECE)
            if (byte / BYTES < count)
                words[byte / 4] |= uint32_t(load_bits(PIECE, from + byte)) << (byte % 4 * 8);
    }

    // Which thread gets which element does not depend on the address.
    INLINE Items load_edge(const char *from, int count, Team team) {
        Items items{};
        const bool aligned = reinterpret_cast<uintptr_t>(from) % 16 == 0;
#pragma unroll
        for (int packet = 0; packet < PACKETS; packet++) {
            const int first = position(team, packet * PACKET);
            uint32_t *words = items.words + 4 * packet;
            if (first >= count)
                break;
            if (aligned && first + PACKET <= count)
                load_packet(from + first * BYTES, words);
            else
                load_pieces(from + first * BYTES, count - first, words);
        }
        return items;
    }

    INLINE Real value(Bits bits) {
        if constexpr (TYPE == NADIR_F64)
            return as_f64(bits);
        else
            return narrow_float_value(TYPE, bits);
    }

    INLINE Real term(Bits x, Bits y) {
        return MAP == MAP_VALUE ? value(x) : value(x) * value(MAP == MAP_SQUARE ? x : y);
    }

    INLINE int dot4(uint32_t x, uint32_t y, int sum) {
#if __CUDA_ARCH__ >= 610
        return TYPE == NADIR_I8 ? __dp4a(int(x), int(y), sum) : int(__dp4a(x, y, unsigned(sum)));
#else
        for (int shift = 0; shift < 32; shift += 8)
            sum += int(integer_value(TYPE, x >> shift & 0xff) *
                       integer_value(TYPE, y >> shift & 0xff));
        return sum;
#endif
    }

    // Finds the least float, and then its place, in a third of the operations that ranking each
    // takes. False if ranks are needed after all, for a NaN or for the sign of a zero.
    template <int COUNT, class List>
    INLINE bool find_least_float(const List &x, bool descending, Bits &best, int &best_item) {
        const float sign = descending ? -1.0F : 1.0F;
        float least = INFINITY, probe = 0; // a sum, which any NaN poisons
#pragma unroll
        for (int item = 0; item < COUNT; item++) {
            least = fminf(least, sign * as_f32(x[item]));
            probe += as_f32(x[item]);
        }
        best = f32_bits(sign * least);
#pragma unroll
        for (int item = COUNT - 1; item >= 0; item--)
            best_item = x[item] == best ? item : best_item;
        return probe == probe && least != 0;
    }

    // For all but float sums. The first `used` items are elements, in rising order of index.
    template <int COUNT, class List, class IndexOf>
    INLINE state fold(const plan &plan, const List &x, const List &y, int used, IndexOf index_of) {
        if constexpr (COMBINER == SUM_U64) {
            uint64_t sum = 0;
#pragma unroll
            for (int item = 0; item < COUNT; item++)
                sum += integer_value(TYPE, x[item]) *
                       (MAP == MAP_PRODUCT ? integer_value(TYPE, y[item]) : 1);
            return state_of(sum, 0, 0, 0);
        } else if constexpr (COMBINER == LEAST) {
            Bits best_rank = 0, best = 0;
            int best_item = 0;
            const bool found = TYPE == NADIR_F32 && used == COUNT &&
                               find_least_float<COUNT>(x, plan.descending, best, best_item);
#pragma unroll
            for (int item = 0; item < COUNT; item++) {
                if (found)
                    break;
                const Bits rank = BYTES == 8
                                      ? f64_rank(as_f64(x[item]), plan.descending, plan.indexed)
                                      : narrow_rank(TYPE, x[item], plan.descending, plan.indexed);
                if (item == 0 || (item < used && rank < best_rank))
                    best_rank = rank, best = x[item], best_item = item;
            }
            constexpr bool INTEGER = !type_is_float(TYPE);
            const uint64_t word = widen(plan.operand, TYPE, INTEGER, best);
            return used ? ranked(&plan, MAP_VALUE, INTEGER, word, index_of(best_item))
                        : identity(LEAST);
        } else {
            // Measuring from one of so few elements leaves little to cancel.
            const double origin = value(x[0]);
            double sum = 0, squares = 0;
#pragma unroll
            for (int item = 0; item < COUNT; item++) {
                const double gap = item < used ? value(x[item]) - origin : 0;
                sum += gap;
                squares = fma(gap, gap, squares);
            }
            const double shift = sum / max(used, 1);
            return real_state(used, origin + shift, squares - sum * shift, 0);
        }
    }

    INLINE state leaf(const plan &plan, const axis *, inputs in, int64_t first, int count,
                      Team team) {
        const char *x_at = in.x + first * BYTES;
        const char *y_at = map_is_binary(MAP) ? in.y + first * BYTES : x_at;
        Items x, y{};
        int used = ITEMS;
        if (count == ITEMS * WARP && (uintptr_t(x_at) | uintptr_t(y_at)) % 16 == 0) {
#pragma unroll
            for (int packet = 0; packet < PACKETS; packet++) {
                const int offset =
                    position({WARP, team.member & (WARP - 1)}, packet * PACKET) * BYTES;
                load_packet(x_at + offset, x.words + 4 * packet);
                if (map_is_binary(MAP))
                    load_packet(y_at + offset, y.words + 4 * packet);
            }
        } else {
            // Keeps this rare path's many offsets from being worked out early and held in
            // registers.
            asm volatile("" : "+r"(team.size), "+r"(team.member));
            x = load_edge(x_at, count, team);
            if (map_is_binary(MAP))
                y = load_edge(y_at, count, team);
            const int row = team.size * PACKET;
            used = count / row * PACKET + min(max(count % row - team.member * PACKET, 0), PACKET);
        }

        if constexpr (is_float_sum(COMBINER)) {
            Real terms[ITEMS], columns[PACKET];
#pragma unroll
            for (int item = 0; item < ITEMS; item++)
                terms[item] = term(x[item], y[item]);
#pragma unroll
            for (int column = 0; column < PACKET; column++)
                columns[column] = pair_up<PACKETS, PACKET>(terms + column);
            return sum_state(sum_team(columns, team));
        } else if constexpr (BYTES == 1) {
            int sum = 0;
#pragma unroll
            for (int word = 0; word < 4 * PACKETS; word++)
                sum = dot4(x.words[word], MAP == MAP_PRODUCT ? y.words[word] : 0x01010101, sum);
            return state_of(uint64_t(int64_t(sum)), 0, 0, 0);
        } else {
            return fold<ITEMS>(plan, x, y, used,
                               [&](int item) { return first + position(team, item); });
        }
    }

    INLINE States<1> batch(const plan &plan, const axis *axes, inputs in, int64_t first, int step,
                           int used) {
        Bits x[ACROSS_BATCH], y[ACROSS_BATCH];
#pragma unroll
        for (int item = 0; item < ACROSS_BATCH; item++) {
            const inputs at = step_inputs(step_inputs(in, axes, first), axes, item * step);
            x[item] = item < used ? load_bits(BYTES, at.x) : 0;
            y[item] = item < used && map_is_binary(MAP) ? load_bits(BYTES, at.y) : 0;
        }
        if constexpr (is_float_sum(COMBINER)) {
            Real terms[ACROSS_BATCH];
#pragma unroll
            for (int item = 0; item < ACROSS_BATCH; item++)
                terms[item] = term(x[item], y[item]);
            return {sum_state(halve<ACROSS_BATCH>(terms))};
        } else {
            return {fold<ACROSS_BATCH>(plan, x, y, used,
                                       [&](int item) { return first + item * step; })};
        }
    }
};

// Takes any type, map and strides from the plan. Its loops stay rolled, to keep the build short.
template <int COMBINER_> struct ConvertingReader {
    static constexpr int COMBINER = COMBINER_;
    static constexpr int AXES = MAX_AXES;
    static constexpr int ABREAST = 1;
    static constexpr int ITEMS = LEAF / WARP;
    // As many as leave registers enough for the state.
    static constexpr int RESIDENT_BLOCKS = COMBINER == SPAN_INT || COMBINER == SPAN_REAL ? 2 : 3;
    static constexpr int RESIDENT_BLOCKS_ACROSS = RESIDENT_BLOCKS;
    using Real = SumOf<COMBINER>;

    INLINE state element(const plan &plan, const axis *axes, inputs in, int64_t index) {
        const inputs at = locate_element(&plan, axes, in, index);
        const int type = plan.operand[IN_X].type;
        const int bytes = type_bytes(type);
        const uint64_t x_bits = load_bits(bytes, at.x);
        const bool binary = COMBINER <= SUMS && map_is_binary(plan.map);
        const uint64_t y =
            binary ? widen(&plan.operand[IN_Y], type, plan.integer, load_bits(bytes, at.y)) : 0;
        const uint64_t x = widen(&plan.operand[IN_X], type, plan.integer, x_bits);
        return lift(&plan, COMBINER, plan.map, x, y, index);
    }

    INLINE States<1> batch(const plan &plan, const axis *axes, inputs in, int64_t first, int step,
                           int used) {
        state total = identity(COMBINER);
#pragma unroll 1
        for (int item = 0; item < used; item++)
            total = merge(&plan, COMBINER, total, element(plan, axes, in, first + item * step));
        return {total};
    }

    INLINE Real pair_up_items(const plan &plan, const axis *axes, inputs in, int64_t first,
                              int step, int used) {
        constexpr int LEVELS = 5;
        static_assert(ITEMS == 1 << LEVELS);
        const int levels = used > 1 ? 32 - __clz(used - 1) : 0;
        Real waiting[LEVELS] = {}, sum = 0;
#pragma unroll 1
        for (int item = 0; item < 1 << levels; item++) {
            const state term = item < used ? element(plan, axes, in, first + item * step) : state{};
            sum = COMBINER == SUM_F32 ? Real(f32_word(term)) : Real(real_word(term, 0));
            const int carries = __ffs(~item) - 1;
#pragma unroll
            for (int level = 0; level < LEVELS; level++) {
                sum = level < carries ? waiting[level] + sum : sum;
                waiting[level] = level == carries ? sum : waiting[level];
            }
        }
        return sum;
    }

    INLINE state leaf(const plan &plan, const axis *axes, inputs in, int64_t first, int count,
                      Team team) {
        const int used = (count - team.member + team.size - 1) / team.size;
        if constexpr (is_float_sum(COMBINER)) {
            Real sum[] = {pair_up_items(plan, axes, in, first + team.member, team.size, used)};
            return sum_state(sum_team(sum, team));
        } else {
            return batch(plan, axes, in, first + team.member, team.size, used).of[0];
        }
    }
};
