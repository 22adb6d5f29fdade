// The kernel for columns. In each round a thread folds a run of rows, for a packet of results.
// Those totals are joined in shared memory, and each result's owner makes a state of them.
#pragma once

#include "fold.cuh"

// A run of neighbouring results.
struct Strip {
    int64_t first_output;
    int results; // 0 past the last strip

    METHOD Strip(const Arguments &arguments, int64_t number) {
        const column_grid &grid = arguments.launch.columns;
        const int64_t width = arguments.launch.packet_axis.extent;
        const bool exists = number < grid.strip_count;
        const int64_t column = take_digit(&number, grid.row_strips) * grid.strip_results;
        first_output = number * width + column;
        results = exists ? int(smaller(grid.strip_results, width - column)) : 0;
    }

    // The first column of a packet. The last packet ends with the strip, if that is wide enough.
    METHOD int packet_start(const launch &launch, int packet) const {
        return min(packet << launch.packet_log2,
                   excess(results * launch.columns.copies, 1 << launch.packet_log2));
    }
};

// The index of the first row that thread `deep` of a round takes; the count, for any past the end.
INLINE int64_t first_row(const Arguments &arguments, int64_t round, int deep) {
    const column_grid &grid = arguments.launch.columns;
    if (arguments.plan.reduced_rank == 1)
        return smaller((round * grid.depth * grid.run + deep) * grid.copies, arguments.plan.count);
    int64_t chunk = round * grid.depth + deep;
    const int64_t in_run = take_digit(&chunk, grid.run_chunks) * grid.run;
    return smaller(chunk * arguments.axes->extent + in_run, arguments.plan.count);
}

INLINE Run run_in_round(const Arguments &arguments, int64_t tile, int64_t round, Indices rows) {
    const axis *columns = &arguments.launch.packet_axis;
    const int packet_size = 1 << arguments.launch.packet_log2;
    const plan &plan = arguments.plan;
    const column_grid &grid = arguments.launch.columns;
    const unsigned abreast = grid.strips * grid.strip_packets;
    const unsigned deep = threadIdx.x / abreast, place_in_row = threadIdx.x - deep * abreast;
    const unsigned strip_number = place_in_row / grid.strip_packets;
    const int packet = place_in_row - strip_number * grid.strip_packets;
    const Strip strip(arguments, tile * grid.strips + strip_number);
    const int width = strip.results * grid.copies,
              column = strip.packet_start(arguments.launch, packet);
    const int64_t first = first_row(arguments, round, deep);

    place start = locate_element(&plan, arguments.axes,
                                 locate_output(&plan, arguments.axes, strip.first_output), first);
    move_place(&start, columns, column);
    const bool interleaves = plan.reduced_rank == 1;
    Run run = run_at(start, interleaves ? grid.depth * grid.copies : 1);
    run.filled = min(width, packet_size);
    run.position = interleaves ? deep : int(first - rows.first);
    run.position_step = interleaves ? grid.depth : 1;
    if (deep >= grid.depth || packet * packet_size >= width)
        return run;
    if (!interleaves) {
        run.packets = int(first_row(arguments, round, deep + 1) - first);
        return run;
    }
    // Rows that are taken as one may run out within a packet.
    const int left = rows.count * strip.results - int(deep) * width - column,
              step = grid.depth * width;
    run.packets = left < run.filled ? 0 : unsigned(left - run.filled) / unsigned(step) + 1;
    run.rest = excess(left, run.packets * step);
    return run;
}

// The totals of each thread's columns. The odd pitch spreads a thread's over the banks.
constexpr int CELL_PITCH = COLUMN_THREADS + 1;

template <class Fold> struct Cells {
    uint32_t *words;

    METHOD void put(int column, unsigned thread, const typename Fold::Total &total) const {
        put_words(words + column * CELL_PITCH + thread, Fold::PACKET * CELL_PITCH, total);
    }

    METHOD typename Fold::Total get(int column, unsigned thread) const {
        return get_words<typename Fold::Total>(words + column * CELL_PITCH + thread,
                                               Fold::PACKET * CELL_PITCH);
    }
};

// Leaves the round's totals in the cells of the first threads. `depth` is a power of two.
template <class Fold>
INLINE void join_round(const Fold &fold, typename Fold::Total (&totals)[Fold::PACKET],
                       uint32_t *words) {
    const column_grid &grid = fold.arguments.launch.columns;
    const Cells<Fold> cells{words};
#pragma unroll
    for (auto &total : totals)
        fold.seal(total);
    __syncthreads();
#pragma unroll
    for (int column = 0; column < Fold::PACKET; column++)
        cells.put(column, threadIdx.x, totals[column]);
    __syncthreads();
    const unsigned abreast = grid.strips * grid.strip_packets;
#pragma unroll 1
    for (unsigned half = grid.depth / 2 * abreast; half >= abreast; half /= 2) {
#pragma unroll 1
        for (unsigned cell = threadIdx.x; cell < half * Fold::PACKET; cell += COLUMN_THREADS) {
            const unsigned column = cell % Fold::PACKET, thread = cell / Fold::PACKET;
            cells.put(column, thread,
                      fold.join(cells.get(column, thread), cells.get(column, thread + half)));
        }
        __syncthreads();
    }
}

// Joins the parts in groups, level by level. True in the block that ends with all of them.
template <int COMBINER>
INLINE bool join_parts(const Arguments &arguments, int64_t tile, unsigned part, state &total) {
    constexpr int WORDS = state_words(COMBINER), AT_ONCE = WORDS <= 3 ? 4 : 2;
    const column_grid &grid = arguments.launch.columns;
    const unsigned results = grid.strips * grid.strip_results,
                   first_part = unsigned(tile) * grid.parts;
    auto partial = [&](unsigned number) {
        return reinterpret_cast<uint64_t *>(arguments.launch.partials) +
               (first_part + number) * WORDS * results + threadIdx.x;
    };
#pragma unroll 1
    for (unsigned apart = 1; apart < grid.parts; apart *= COLUMN_GROUP) {
        if (threadIdx.x < results)
            store_state<COMBINER>(partial(part), results, total);
        part &= -(apart * COLUMN_GROUP);
        const unsigned members = min((grid.parts - part - 1) / apart + 1, unsigned(COLUMN_GROUP));
        if (members == 1)
            continue;
        // A group's second member is that of no other group, so its ticket is free.
        if (!nadir::detail::is_last_block(ticket_at(arguments.launch, first_part + part + apart),
                                          members))
            return false;
        total = identity(&arguments.plan, COMBINER);
#pragma unroll 1
        for (unsigned member = 0; member < members && threadIdx.x < results; member += AT_ONCE) {
            state others[AT_ONCE];
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++)
                others[i] =
                    member + i < members
                        ? load_state<COMBINER, true>(partial(part + (member + i) * apart), results)
                        : identity(&arguments.plan, COMBINER);
#pragma unroll 1
            for (int i = 0; i < AT_ONCE; i++) {
                total = merge(&arguments.plan, COMBINER, total, others[0]);
#pragma unroll
                for (int j = 1; j < AT_ONCE; j++)
                    others[j - 1] = others[j];
            }
        }
    }
    return true;
}

// With more than one round or part, no thread owns more than one result.
template <class Folds> INLINE void fold_columns(const Arguments &arguments) {
    constexpr int COMBINER = Folds::COMBINER;
    __shared__ uint32_t cells[thread_words<false>(Folds{}) * CELL_PITCH];
    const plan &plan = arguments.plan;
    const column_grid &grid = arguments.launch.columns;
    int64_t tile = block_number();
    const unsigned part = grid.parts > 1 ? unsigned(take_digit(&tile, grid.parts)) : 0;
    if (tile * grid.strips >= grid.strip_count)
        return;
    const bool stops = COMBINER == MATCHES && plan.stops;
    const int64_t end = smaller((part + 1) * grid.part_rounds, grid.rounds);
    state total = identity(&plan, COMBINER);
#pragma unroll 1
    for (int64_t turn = part * grid.part_rounds; turn < end; turn++) {
        const int64_t round = stops && plan.descending ? grid.rounds - 1 - turn : turn;
        const int64_t first = first_row(arguments, round, 0);
        const Indices rows{first, 1, int(first_row(arguments, round + 1, 0) - first)};
        const Run run = run_in_round(reread(arguments), tile, round, rows);
        fold_run<Folds, false>(reread(arguments), run, [&](const auto &fold, auto &totals) {
            join_round(fold, totals, cells);
        });

#pragma unroll 1
        for (unsigned base = 0; base < grid.strips * grid.strip_results; base += COLUMN_THREADS) {
            const unsigned strip_number = (base + threadIdx.x) / grid.strip_results;
            const int result = base + threadIdx.x - strip_number * grid.strip_results;
            const Strip strip(arguments, tile * grid.strips + strip_number);
            const bool owns = strip_number < grid.strips && result < strip.results;
            const int64_t output = strip.first_output + result;
            const int copies_log2 = __ffs(grid.copies) - 1;
#pragma unroll 1
            for (int copy = 0; owns && copy < grid.copies; copy++) {
                const int column = copy * strip.results + result,
                          packet = column >> arguments.launch.packet_log2;
                const Indices indices{first + copy, int(grid.copies),
                                      (rows.count - copy + int(grid.copies) - 1) >> copies_log2};
                Collected own{};
                Folds::with_fold(arguments, [&](auto fold) {
                    own = collect(fold,
                                  Cells<decltype(fold)>{cells}.get(
                                      column - strip.packet_start(arguments.launch, packet),
                                      strip_number * grid.strip_packets + packet),
                                  indices);
                });
                const state more = settled<Folds>(reread(arguments), own, output, indices);
                total = copy || turn > part * grid.part_rounds ? merge(&plan, COMBINER, total, more)
                                                               : more;
            }
            if (turn + 1 < end && !(stops && __syncthreads_and(!owns || total.word[0])))
                break;
            if (!join_parts<COMBINER>(reread(arguments), tile, part, total))
                return;
            if (owns)
                finish_result<Folds>(reread(arguments), output, total);
            if (grid.rounds > 1)
                return;
        }
    }
}
