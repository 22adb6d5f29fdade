// A fold says how the elements of one width become a combiner's state. It has
//
//   Element, Total      what a packet is decoded to, and a thread's narrow running total
//   decode()            a packet of one input
//   with_map(use)       calls use(Constant<MAP>), so that each map gets a loop without branches
//   start()             the total of nothing
//   add<MAP>()          an element, or a pair, and its position; positions only rise
//   seal()              after a thread's last element
//   join()              two sealed totals
//   state_of()          the total of at most 2^POSITION_BITS elements
//
// and the members of Defaults. No fold of narrower elements uses a double for each of them.
#pragma once

#include "../../last_block.cuh"
#include "../finish.h"
#include "../rescue.h"
#include "packets.cuh"

// The indices of a total's elements: position i is first + i * stride.
struct Indices {
    int64_t first;
    int stride, count;

    METHOD int64_t operator[](int position) const { return first + position * stride; }
};

// Notes whether any element is so large or so small that a total could leave the range. Without
// one, a total that is zero or not finite is right, and common enough to have to be quick.
struct RangeWatch {
    unsigned large = 0, small = ~0U;
    float greatest_size = 0; // where only that matters, and an infinity counts

    // These take the bits without the sign, so that infinities, NaNs and zeros wrap out of sight.
    METHOD void watch_large(float x) { large = max(large, f32_bits(x) * 2 + (1U << 24)); }
    METHOD void watch_small(float x) { small = min(small, f32_bits(x) * 2 - 1); }
    METHOD void watch_large(double x) {
        large = max(large, unsigned(__double2hiint(x)) * 2 + (1U << 21));
    }
    METHOD void watch_small(double x) {
        small = min(small, (unsigned(__double2hiint(x)) * 2 | (__double2loint(x) != 0)) - 1);
    }

    template <int MAP, class Real> METHOD void watch(Real x, Real y) {
        watch_large(x);
        if (map_is_binary(MAP))
            watch_large(y);
        if (map_multiplies(MAP))
            watch_small(x);
        if (map_multiplies(MAP) && map_is_binary(MAP))
            watch_small(y);
    }

    // Beyond 2^50 and 2^-26 for floats, and 2^500 and 2^-400 for doubles.
    template <class Real> METHOD bool saw_extremes() const {
        return sizeof(Real) == 4
                   ? large >= (128U + 50) << 24 || small < (127U - 26) << 24 ||
                         greatest_size >= 0x1p50F || (greatest_size > 0 && greatest_size < 0x1p-26F)
                   : large >= (1024U + 500) << 21 || small < (1023U - 400) << 21;
    }
};

template <int KIND_, int WIDTH_, int COMBINER_> struct Defaults {
    static constexpr int KIND = KIND_, WIDTH = WIDTH_, COMBINER = COMBINER_;
    static constexpr int PACKET = PACKET_BYTES / WIDTH;
    static constexpr bool TAKES_PAIRS = false;
    static constexpr bool CONVERTS = false;        // any type to doubles
    static constexpr bool ADDS_PACKETS = false;    // of a row, by add_all<MAP>()
    static constexpr bool CAN_LEAVE_RANGE = false; // and then has doubts(total)

    static constexpr int ROW_TOTALS = 1;

    RangeWatch range;

    template <class Use> METHOD void with_map(Use use) const { use(Constant<MAP_VALUE>{}); }
    // Whether a map takes so few instructions that its loop over packets is worth unrolling.
    static constexpr __device__ bool is_brief(int) { return false; }
    // Whether clean(total, x, y) must see each element before it is added.
    METHOD bool cleans() const { return false; }
    template <class Total, class Element> METHOD void clean(Total &, Element &, Element &) const {}
    template <class Total> METHOD void seal(Total &) const {}
};

template <class Value> INLINE Value shuffle(Value value, int lane) {
    uint32_t words[sizeof value / 4];
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (uint32_t &word : words)
        word = __shfl_sync(ALL_LANES, word, lane);
    memcpy(&value, words, sizeof value);
    return value;
}

// A value as plain words, which lie `pitch` apart.
template <class Value> INLINE void put_words(uint32_t *to, int pitch, const Value &value) {
    uint32_t words[sizeof value / 4];
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (int i = 0; i < sizeof value / 4; i++)
        to[i * pitch] = words[i];
}

template <class Value> INLINE Value get_words(const uint32_t *from, int pitch) {
    uint32_t words[sizeof(Value) / 4];
#pragma unroll
    for (int i = 0; i < sizeof(Value) / 4; i++)
        words[i] = from[i * pitch];
    Value value;
    memcpy(&value, words, sizeof value);
    return value;
}

// Another block's state must come from L2: this multiprocessor's L1 may hold an older one.
template <int COMBINER, bool GLOBAL>
INLINE state load_state(const uint64_t *words, unsigned pitch) {
    state value{};
#pragma unroll
    for (int word = 0; word < state_words(COMBINER); word++)
        value.word[word] = GLOBAL ? __ldcg(words + word * pitch) : words[word * pitch];
    return value;
}

template <int COMBINER> INLINE void store_state(uint64_t *words, unsigned pitch, state value) {
#pragma unroll
    for (int word = 0; word < state_words(COMBINER); word++)
        words[word * pitch] = value.word[word];
}

// Adds a packet's first COUNT elements: all to one total, or each to its own.
template <int MAP, int COUNT, bool MAY_CLEAN, class Fold, int TOTALS>
INLINE void add_packet(Fold &fold, typename Fold::Total (&totals)[TOTALS], Packet x_packet,
                       Packet y_packet, int position) {
    typename Fold::Element x[Fold::PACKET], y[Fold::PACKET];
    fold.decode(x_packet, IN_X, x);
    if constexpr (map_is_binary(MAP))
        fold.decode(y_packet, IN_Y, y);
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        y[i] = map_is_binary(MAP) ? y[i] : x[i];
    if (MAY_CLEAN && fold.cleans()) {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            fold.clean(totals[i % TOTALS], x[i], y[i]);
    }
    if constexpr (Fold::ADDS_PACKETS && TOTALS == 1 && COUNT > 1) {
        fold.template add_all<MAP>(totals[0], x, position);
    } else {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            fold.template add<MAP>(totals[i % TOTALS], x[i], y[i],
                                   position + (TOTALS == 1 ? i : 0));
    }
}

// A run's last, short packet. Its elements, and their totals, come to the front in turn.
template <int MAP, class Fold, int TOTALS>
INLINE void add_rest(Fold &fold, typename Fold::Total (&totals)[TOTALS], const Run &run, Packet x,
                     Packet y) {
    const int position = run.position + run.packets * run.position_step;
#pragma unroll 1
    for (int i = 0; i < (TOTALS == 1 ? run.rest : TOTALS); i++) {
        if (i < run.rest)
            add_packet<MAP, 1, true>(fold, totals, x, y, position + (TOTALS == 1 ? i : 0));
        x = push_element(x, Fold::WIDTH, 0);
        y = push_element(y, Fold::WIDTH, 0);
        const auto front = totals[0];
#pragma unroll
        for (int j = 0; j < TOTALS; j++)
            totals[j] = j + 1 < TOTALS ? totals[(j + 1) % TOTALS] : front;
    }
}

template <class Fold, int TOTALS>
INLINE void add_batch(Fold &fold, typename Fold::Total (&totals)[TOTALS], const Run &run, Quad x,
                      Quad y, int first) {
    fold.with_map([&](auto map) {
        constexpr int BATCH = map_is_binary(map) ? 4 : 8;
        const int whole = min(run.packets - first, BATCH);
        const bool has_rest = run.rest > 0 && whole < BATCH;
        auto position = [&](int i) { return run.position + (first + i) * run.position_step; };
        if (Fold::is_brief(map) && !fold.cleans()) {
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                if (i >= whole)
                    break;
                add_packet<map, Fold::PACKET, false>(fold, totals, (i < 4 ? x : y).of[i % 4],
                                                     y.of[i % 4], position(i));
            }
            if (!has_rest)
                return;
#pragma unroll
            for (int i = 1; i < BATCH; i++)
                if (i == whole)
                    x.of[0] = (i < 4 ? x : y).of[i % 4],
                    y.of[0] = BATCH == 4 ? y.of[i % 4] : y.of[0];
        } else {
#pragma unroll 1
            for (int i = 0; i < whole; i++) {
                add_packet<map, Fold::PACKET, true>(fold, totals, x.of[0], y.of[0], position(i));
                x = {{x.of[1], x.of[2], x.of[3], y.of[0]}};
                y = {{y.of[1], y.of[2], y.of[3], y.of[3]}};
            }
        }
        if (has_rest)
            add_rest<map>(fold, totals, run, x.of[0], y.of[0]);
    });
}

// A thread's totals: along a row there is one, and otherwise one for each column.
template <class Fold, bool ALONG>
using Totals = typename Fold::Total[ALONG ? Fold::ROW_TOTALS : Fold::PACKET];

// A kernel's folds.
template <class First, class... Others> struct Family {
    static constexpr int COMBINER = First::COMBINER;
    static constexpr bool CAN_LEAVE_RANGE =
        (First::CAN_LEAVE_RANGE || ... || Others::CAN_LEAVE_RANGE);
    static constexpr bool TAKES_PAIRS = (First::TAKES_PAIRS || ... || Others::TAKES_PAIRS);
    static constexpr bool CONVERTS = (First::CONVERTS || ... || Others::CONVERTS);
    static constexpr bool HAS_TREE = ((First::KIND == BY_TREE) || ... || (Others::KIND == BY_TREE));
    static constexpr bool TAKES_BYTES = ((First::WIDTH == 1) || ... || (Others::WIDTH == 1));

    // Calls use() with the launch's.
    template <class Use> INLINE void with_fold(const Arguments &arguments, Use use) {
        if (sizeof...(Others) == 0 ||
            (arguments.launch.fold_kind == First::KIND && arguments.launch.width == First::WIDTH))
            use(First(reread(arguments)));
        else if constexpr (sizeof...(Others) > 0)
            Family<Others...>::with_fold(arguments, use);
    }
};

template <class... Types> CONSTANT_FN int most_words() {
    int most = 0;
    ((most = int(larger(most, sizeof(Types) / 4))), ...);
    return most;
}

template <class... Folds> CONSTANT_FN int total_words(Family<Folds...>) {
    return most_words<typename Folds::Total...>();
}

template <bool ALONG, class... Folds> CONSTANT_FN int thread_words(Family<Folds...>) {
    return most_words<Totals<Folds, ALONG>...>();
}

// Folds a run, and calls end(fold, totals). The loads are in the kernel once, for all its folds, so
// between them the totals of whichever is in use are kept as plain words.
template <class Folds, bool ALONG, class End>
INLINE void fold_run(const Arguments &arguments, const Run &run, End end) {
    uint32_t words[thread_words<ALONG>(Folds{})] = {};
    RangeWatch range;
    auto resume = [&](auto use) {
        Folds::with_fold(arguments, [&](auto fold) {
            using Total = typename decltype(fold)::Total;
            constexpr int WORDS = sizeof(Total) / 4,
                          COUNT = sizeof(Totals<decltype(fold), ALONG>) / sizeof(Total);
            Total totals[COUNT];
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                totals[i] = get_words<Total>(words + i * WORDS, 1);
            fold.range = range;
            use(fold, totals);
            range = fold.range;
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                put_words(words + i * WORDS, 1, totals[i]);
        });
    };
    resume([](const auto &fold, auto &totals) {
#pragma unroll
        for (auto &total : totals)
            total = fold.start();
    });
    for_each_batch<Folds, ALONG>(arguments, run, [&](const Quad &x, const Quad &y, int first) {
        resume([&](auto &fold, auto &totals) {
            if constexpr (cuda::std::decay_t<decltype(fold)>::KIND == BY_TREE)
                fold.template add_batch<ALONG>(totals, x, y, first);
            else
                add_batch(fold, totals, run, x, y, first);
        });
    });
    resume(end);
}

// A total as a state, and whether it may have left the range of its floats.
struct Collected {
    state total;
    bool is_doubtful;
};

template <class Fold>
INLINE Collected collect(const Fold &fold, const typename Fold::Total &total, Indices indices) {
    if constexpr (Fold::CAN_LEAVE_RANGE)
        return {fold.state_of(total, indices), fold.doubts(total)};
    else
        return {fold.state_of(total, indices), false};
}

template <class Folds>
INLINE state settled(const Arguments &arguments, Collected collected, int64_t output,
                     Indices indices) {
    if (indices.count <= 0)
        return identity(&arguments.plan, Folds::COMBINER);
    if (!Folds::CAN_LEAVE_RANGE || !collected.is_doubtful)
        return collected.total;
    const place result = locate_output(&arguments.plan, arguments.axes, output);
    return rescue(&arguments.plan, arguments.axes, Folds::COMBINER, &result, indices.first,
                  indices.stride, indices.count);
}

template <class Folds>
INLINE void finish_result(const Arguments &arguments, int64_t output, state total) {
    const place result = locate_output(&arguments.plan, arguments.axes, output);
#pragma unroll
    for (int input = 0; input < 2 * Folds::TAKES_BYTES && !arguments.plan.dequantises; input++)
        check_scale(arguments.plan.in[input], result.offset[X_CHANNEL + input],
                    arguments.launch.fault);
    finish(&arguments.plan, arguments.axes, Folds::COMBINER, &result, total);
}

INLINE int64_t block_number() {
    return int64_t(opaque(blockIdx.y)) * gridDim.x + opaque(blockIdx.x);
}

// Each ticket is followed by a word for the rows' early stop.
INLINE unsigned *ticket_at(const launch &launch, unsigned number) {
    return reinterpret_cast<unsigned *>(launch.tickets) + 2 * number;
}
