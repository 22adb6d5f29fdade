// The two kernels, instantiated for each reader. In `along`, neighbouring threads read neighbouring
// elements of one result. In `across`, they read for neighbouring results.
#include "finish.h"
#include "gpu_abreast.cuh"
#include "gpu_leaves.cuh"

template <int AXES> struct Arguments {
    struct launch launch;
    struct plan plan;
    axis axes[AXES];
};

INLINE uint64_t *partials_of(const launch &launch) { return (uint64_t *)launch.partials; }
INLINE unsigned *tickets_of(const launch &launch) { return (unsigned *)launch.tickets; }

// Joins neighbouring lanes in pairs, level by level. The first of each `size` gets their total.
template <int COMBINER> INLINE state join_lanes(const plan &plan, state value, int size) {
#pragma unroll 1
    for (int distance = 1; distance < size; distance *= 2)
        value = merge(&plan, COMBINER, value, shuffle<COMBINER>(value, threadIdx.x ^ distance));
    return value;
}

template <int COMBINER> INLINE void store_state(uint64_t *list, unsigned at, state value) {
#pragma unroll
    for (int word = 0; word < state_words(COMBINER); word++)
        list[at * state_words(COMBINER) + word] = value.word[word];
}

// Another block's state must come from L2: this multiprocessor's L1 may hold an older one.
template <int COMBINER, bool GLOBAL> INLINE state load_state(const uint64_t *list, unsigned at) {
    state value{};
#pragma unroll
    for (int word = 0; word < state_words(COMBINER); word++) {
        const uint64_t *from = list + at * state_words(COMBINER) + word;
        value.word[word] = GLOBAL ? __ldcg(from) : *from;
    }
    return value;
}

// Joins the states in each warp's first lane, in pairs. Thread 0 gets the total.
template <int COMBINER> INLINE state join_warps(const plan &plan, state value) {
    __shared__ uint64_t totals[BLOCK_WARPS * state_words(COMBINER)];
    __syncthreads();
    if (threadIdx.x % WARP == 0)
        store_state<COMBINER>(totals, threadIdx.x / WARP, value);
    __syncthreads();
    if (threadIdx.x >= WARP)
        return value;
    value = load_state<COMBINER, false>(totals, threadIdx.x % BLOCK_WARPS);
    return join_lanes<COMBINER>(plan, value, BLOCK_WARPS);
}

// True in every thread of the last of `parts` blocks to get here, once the first warp of each has
// stored its partial states. atomicInc wraps to zero, which readies the ticket for the next launch.
INLINE bool is_last_part(unsigned *ticket, unsigned parts) {
    bool last = false;
    if (threadIdx.x < WARP) {
        __threadfence();
        __syncwarp();
        last = threadIdx.x == 0 && atomicInc(ticket, parts - 1) == parts - 1;
        if (last)
            __threadfence();
    }
    return __syncthreads_or(last);
}

// Each thread's share of a result's partial states, such that joining threads in pairs continues
// the summation tree.
template <int COMBINER>
INLINE state gather_parts(const plan &plan, const uint64_t *partials, unsigned parts) {
    if constexpr (is_float_sum(COMBINER)) {
        constexpr unsigned MOST = MAX_SHARING_BLOCKS / BLOCK_THREADS;
        const unsigned share = 1U << (32 - __clz((parts - 1) / BLOCK_THREADS));
        state own[MOST];
#pragma unroll
        for (unsigned i = 0; i < MOST; i++) {
            const unsigned part = threadIdx.x * share + i;
            own[i] =
                i < share && part < parts ? load_state<COMBINER, true>(partials, part) : state{};
        }
#pragma unroll
        for (unsigned distance = 1; distance < MOST; distance *= 2)
#pragma unroll
            for (unsigned i = 0; i < MOST; i += 2 * distance)
                own[i] = merge(&plan, COMBINER, own[i], own[i + distance]);
        return own[0];
    } else {
        state total = identity(COMBINER);
#pragma unroll 4
        for (unsigned part = threadIdx.x; part < parts; part += BLOCK_THREADS)
            total = merge(&plan, COMBINER, total, load_state<COMBINER, true>(partials, part));
        return total;
    }
}

// Folds share `worker` of `workers`, each a power of two of leaves, into the team's first thread.
// A team smaller than a warp has one leaf at most.
template <class Reader>
INLINE state fold_share(const plan &plan, const axis *axes, const place &place, Team team,
                        unsigned worker, unsigned workers) {
    constexpr int COMBINER = Reader::COMBINER;
    constexpr int WARP_ITEMS = Reader::ITEMS * WARP;
    uint64_t share = WARP_ITEMS;
    while (share * workers < uint64_t(place.count))
        share *= 2;
    int64_t first = int64_t(min(uint64_t(share * worker), uint64_t(place.count)));
    int64_t left = int64_t(min(share, uint64_t(place.count - first)));
    const inputs in = inputs_at(&plan, &place);

    // In a float sum, lane k keeps the total of 2^k leaves that awaits its neighbour.
    state total = identity(COMBINER);
    for (unsigned leaves = 0;; leaves++, first += WARP_ITEMS, left -= WARP_ITEMS) {
        state leaf = Reader::leaf(plan, axes, in, first, int(smaller(left, WARP_ITEMS)), team);
        const bool last = left <= WARP_ITEMS;
        if constexpr (is_float_sum(COMBINER)) {
            const unsigned carries = leaves & ~(leaves + 1);
            for (unsigned levels = last ? leaves : carries; levels; levels &= levels - 1)
                leaf = merge(&plan, COMBINER, shuffle<COMBINER>(total, __ffs(levels) - 1), leaf);
            if (last)
                return leaf;
            total = team.member == __popc(carries) ? leaf : total;
        } else {
            total = merge(&plan, COMBINER, total, leaf);
            if (last)
                return join_lanes<COMBINER>(plan, total, team.size);
        }
    }
}

template <class Reader> INLINE void along(const Arguments<Reader::AXES> &arguments, int64_t unit) {
    constexpr int COMBINER = Reader::COMBINER;
    const launch &launch = arguments.launch;
    const plan &plan = arguments.plan;
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    unsigned team_log2 = launch.team_log2, worker = 0, workers = 1, part = 0;
    int64_t warp_output = (unit * BLOCK_THREADS + warp * WARP) >> team_log2;
    if (launch.whole_blocks) {
        warp_output = unit;
        part = unsigned(take_digit(&warp_output, launch.parts));
        worker = part * BLOCK_WARPS + warp;
        workers = launch.parts * BLOCK_WARPS;
    }

    for (int round = 0, rounds = 1; round < rounds; round++) {
        const int64_t output = warp_output + round + (lane >> team_log2);
        const Team team{1 << team_log2, int(lane & ((1 << team_log2) - 1))};
        place place{};
        if (output < plan.outputs)
            place = locate_output(&plan, arguments.axes, output);
        // Teams are sized for the mean segment. Past that, the warp takes its segments in turn.
        if (plan.offsets && team.size < WARP &&
            __any_sync(ALL_LANES, place.count > team.size * Reader::ITEMS)) {
            rounds = WARP / team.size, round = -1, team_log2 = 5;
            continue;
        }

        state total = fold_share<Reader>(plan, arguments.axes, place, team, worker, workers);
        if (launch.whole_blocks)
            total = join_warps<COMBINER>(plan, total);
        if (launch.parts > 1) {
            uint64_t *partials =
                partials_of(launch) + output * launch.parts * state_words(COMBINER);
            if (threadIdx.x == 0)
                store_state<COMBINER>(partials, part, total);
            if (!is_last_part(tickets_of(launch) + output, launch.parts))
                return;
            total = gather_parts<COMBINER>(plan, partials, launch.parts);
            total = join_warps<COMBINER>(plan, join_lanes<COMBINER>(plan, total, WARP));
        }
        if ((launch.whole_blocks ? threadIdx.x : team.member) == 0 && output < plan.outputs)
            finish(&plan, COMBINER, &place, total);
    }
}

// Joins the threads that are a multiple of `columns` apart. The first `columns` get the totals.
template <int COMBINER> INLINE state join_rows(const plan &plan, state value, unsigned columns) {
    __shared__ uint64_t totals[BLOCK_THREADS * state_words(COMBINER)];
#pragma unroll 1
    for (unsigned half = BLOCK_THREADS / 2; half >= columns; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half)
            store_state<COMBINER>(totals, threadIdx.x, value);
        __syncthreads();
        if (threadIdx.x < half)
            value = merge(&plan, COMBINER, value,
                          load_state<COMBINER, false>(totals, threadIdx.x + half));
    }
    __syncthreads();
    return value;
}

template <int COMBINER, int ABREAST> INLINE States<ABREAST> identities() {
    States<ABREAST> all;
#pragma unroll
    for (state &one : all.of)
        one = identity(COMBINER);
    return all;
}

template <int COMBINER, int ABREAST>
INLINE void merge_each(const plan &plan, States<ABREAST> &into, const States<ABREAST> &from) {
#pragma unroll
    for (int i = 0; i < ABREAST; i++)
        into.of[i] = merge(&plan, COMBINER, into.of[i], from.of[i]);
}

// Folds the thread's share of the rows of a part, for ABREAST results of a tile.
template <class Reader>
INLINE States<Reader::ABREAST> fold_rows(const Arguments<Reader::AXES> &arguments, int64_t tile,
                                         unsigned part) {
    constexpr int COMBINER = Reader::COMBINER, ABREAST = Reader::ABREAST;
    constexpr int RUN = 16; // batches joined before they meet the running total
    const launch &launch = arguments.launch;
    const plan &plan = arguments.plan;
    const unsigned columns = 1U << launch.team_log2, cell = threadIdx.x * ABREAST;
    const int rows_log2 = __ffs(BLOCK_THREADS * ABREAST) - 1 - int(launch.team_log2);
    const int rows = 1 << rows_log2, row = int(cell >> launch.team_log2);
    const int64_t output = tile * columns + (cell & (columns - 1));

    place place{};
    if (output < plan.outputs)
        place = locate_output(&plan, arguments.axes, output);
    const inputs in = inputs_at(&plan, &place);
    int64_t first = part * launch.part_rows + row;
    int64_t left = (smaller(launch.part_rows - row, place.count - first) + rows - 1) >> rows_log2;
    auto totals = identities<COMBINER, ABREAST>();
    while (left > 0) {
        auto run = identities<COMBINER, ABREAST>();
#pragma unroll 1
        for (int batch = 0; batch < RUN && left > 0; batch++) {
            const int used = int(smaller(left, ACROSS_BATCH));
            merge_each<COMBINER>(plan, run,
                                 Reader::batch(plan, arguments.axes, in, first, rows, used));
            first += rows * ACROSS_BATCH, left -= ACROSS_BATCH;
        }
        merge_each<COMBINER>(plan, totals, run);
    }
    return totals;
}

// Leaves each thread one column: the one that it would have had with a single result abreast.
template <int COMBINER, int ABREAST>
INLINE state deal_columns(const plan &plan, const States<ABREAST> &totals) {
    if constexpr (ABREAST == 1) {
        return totals.of[0];
    } else {
        __shared__ uint64_t cells[BLOCK_THREADS * ABREAST * state_words(COMBINER)];
#pragma unroll
        for (int i = 0; i < ABREAST; i++)
            store_state<COMBINER>(cells, threadIdx.x * ABREAST + i, totals.of[i]);
        __syncthreads();
        state total = identity(COMBINER);
#pragma unroll
        for (int i = 0; i < ABREAST; i++)
            total = merge(&plan, COMBINER, total,
                          load_state<COMBINER, false>(cells, threadIdx.x + i * BLOCK_THREADS));
        return total;
    }
}

template <class Reader> INLINE void across(const Arguments<Reader::AXES> &arguments, int64_t unit) {
    constexpr int COMBINER = Reader::COMBINER;
    const launch &launch = arguments.launch;
    const plan &plan = arguments.plan;
    const unsigned columns = 1U << launch.team_log2;
    int64_t tile = unit;
    const unsigned part = unsigned(take_digit(&tile, launch.parts));
    state total = deal_columns<COMBINER>(plan, fold_rows<Reader>(arguments, tile, part));
    total = join_rows<COMBINER>(plan, total, columns);

    if (launch.parts > 1) { // and then there are no more columns than a warp has lanes
        uint64_t *partials =
            partials_of(launch) + tile * launch.parts * columns * state_words(COMBINER);
        if (threadIdx.x < columns)
            store_state<COMBINER>(partials, part * columns + threadIdx.x, total);
        if (!is_last_part(tickets_of(launch) + tile, launch.parts))
            return;
        total = identity(COMBINER);
#pragma unroll(state_words(COMBINER) == 1 ? 16 : 4)
        for (unsigned at = threadIdx.x; at < launch.parts * columns; at += BLOCK_THREADS)
            total = merge(&plan, COMBINER, total, load_state<COMBINER, true>(partials, at));
        total = join_rows<COMBINER>(plan, total, columns);
    }
    const int64_t output = tile * columns + threadIdx.x;
    if (threadIdx.x < columns && output < plan.outputs) {
        const place place = locate_output(&plan, arguments.axes, output);
        finish(&plan, COMBINER, &place, total);
    }
}

// Units past the last find no result to work on.
#define DEFINE_KERNEL(direction, name, blocks, ...)                                      \
    extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, blocks)                  \
        nadir_##direction##_##name(const Arguments<__VA_ARGS__::AXES> arguments) {       \
        direction<__VA_ARGS__>(arguments, int64_t(blockIdx.y) * gridDim.x + blockIdx.x); \
    }
#define DEFINE_KERNELS(name, ...)                                           \
    DEFINE_KERNEL(along, name, (__VA_ARGS__::RESIDENT_BLOCKS), __VA_ARGS__) \
    DEFINE_KERNEL(across, name, (__VA_ARGS__::RESIDENT_BLOCKS_ACROSS), __VA_ARGS__)
#define DEFINE_CONVERTING(combiner) DEFINE_KERNELS(combiner, ConvertingReader<combiner>)
#define DEFINE_WIDE(type, map, combiner) \
    DEFINE_KERNELS(type##_##map##_##combiner, WideReader<NADIR_##type, map, combiner>)
#define DEFINE_ABREAST(type, map, combiner)                                             \
    DEFINE_KERNEL(across, abreast_##type##_##map##_##combiner,                          \
                  (AbreastReader<NADIR_##type, map, combiner>::RESIDENT_BLOCKS_ACROSS), \
                  AbreastReader<NADIR_##type, map, combiner>)

// Two images, which compile side by side.
#ifdef WIDE_KERNELS
EACH_WIDE_CASE(DEFINE_WIDE)
EACH_WIDE_FLOAT_SUM(DEFINE_ABREAST)
#else
EACH_COMBINER(DEFINE_CONVERTING)
#endif
