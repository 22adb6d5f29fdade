// The kernel for rows. Teams of 1 to 32 threads fold a leaf each, and hand its total to the lane
// that stands for it. So states, which hold doubles, are made and finished by whole warps.
#pragma once

#include "jobs.cuh"

INLINE int own_lane() { return opaque(threadIdx.x) & (WARP - 1); }

template <int COMBINER> INLINE state shuffle_state(state value, int lane) {
#pragma unroll
    for (int word = 0; word < state_words(COMBINER); word++)
        value.word[word] = __shfl_sync(ALL_LANES, value.word[word], lane);
    return value;
}

// Joins neighbouring lanes in pairs, level by level. The first of each 2^size_log2 gets their
// total.
template <int COMBINER> INLINE state join_lanes(const plan &plan, state value, int size_log2) {
#pragma unroll 1
    for (int level = 0; level < size_log2; level++)
        value =
            merge(&plan, COMBINER, value, shuffle_state<COMBINER>(value, threadIdx.x ^ 1 << level));
    return value;
}

struct Leaf {
    place start; // whose count is the leaf's
    int64_t first;
};

// The last match is sought from the last leaf back.
INLINE Leaf locate_leaf(const Arguments &arguments, int64_t output, int64_t number, int size_log2,
                        bool stops) {
    const plan &plan = arguments.plan;
    const row_grid &grid = arguments.launch.rows;
    Leaf leaf{};
    if (output < 0)
        return leaf;
    const place result = locate_output(&plan, arguments.axes, output);
    const bool in_runs = plan.reduced_rank > 1 && !grid.flattens;
    const int64_t leaves =
        in_runs ? grid.leaves : (result.count + (1 << size_log2) - 1) >> size_log2;
    if (number >= leaves)
        return leaf;
    number = stops && plan.descending ? leaves - 1 - number : number;
    const int64_t in_run = (in_runs ? take_digit(&number, grid.row_leaves) : number) << size_log2;
    leaf.first = in_run + (in_runs ? number * arguments.axes->extent : 0);
    leaf.start = locate_element(&plan, arguments.axes, result, leaf.first);
    leaf.start.count =
        smaller((in_runs ? arguments.axes->extent : result.count) - in_run, 1 << size_log2);
    return leaf;
}

// The log2 of how many of a team's threads take neighbouring packets.
INLINE int threads_abreast(const launch &launch, int team_log2) {
    return launch.fold_kind == BY_TREE ? min(team_log2, launch.widest_team_log2 - 1) : team_log2;
}

// A thread's packets of a leaf.
INLINE Run run_in_leaf(const Arguments &arguments, const Leaf &leaf, int team_log2) {
    const launch &launch = arguments.launch;
    const int packet_log2 = launch.packet_log2, step_log2 = threads_abreast(launch, team_log2);

    const int member = threadIdx.x & ((1 << team_log2) - 1),
              in_row = member & ((1 << step_log2) - 1);
    const int first = (member - in_row) * ROW_RUN + in_row;
    const int count = int(leaf.start.count), left = (count >> packet_log2) - first;
    place start = leaf.start;
    move_place(&start, &launch.packet_axis, first << packet_log2);
    Run run = run_at(start, 1 << (packet_log2 + step_log2));
    if (launch.rows.flattens) // and then this is an index
        run.offset[IN_X] = leaf.first;
    run.packets = min(max(left + (1 << step_log2) - 1, 0) >> step_log2, int(ROW_RUN));
    run.rest = left == run.packets << step_log2 && run.packets < ROW_RUN
                   ? count & ((1 << packet_log2) - 1)
                   : 0;
    run.filled = 1 << packet_log2;
    run.position = first << packet_log2;
    run.position_step = 1 << (packet_log2 + step_log2);
    return run;
}

// The team's first thread gets the total.
template <class Fold>
INLINE auto join_team(const Fold &fold, typename Fold::Total (&totals)[Fold::ROW_TOTALS],
                      int team_log2) {
    if constexpr (Fold::KIND == BY_TREE) {
        return fold.join_team(totals, team_log2);
    } else {
        fold.seal(totals[0]);
#pragma unroll 1
        for (int level = 0; level < team_log2; level++)
            totals[0] = fold.join(totals[0], shuffle(totals[0], threadIdx.x ^ 1 << level));
        return totals[0];
    }
}

// What a warp keeps in shared memory, to leave its registers to the loads.
template <class Folds> struct Desk {
    Job job;
    SegmentJobs segments;
    int64_t outputs[WARP], firsts[WARP], offsets[INPUT_OPERANDS][WARP]; // of each lane's leaf
    // Level k has the state of 2^k rounds that awaits its neighbour. Only a share of 2^37 leaves
    // would need more, and could not end in anyone's time.
    uint64_t waiting[32][state_words(Folds::COMBINER)];
    int counts[WARP], leaves;
    unsigned rounds[WARP]; // each lane's copies of the loops' counters
    int leaves_done[WARP];
    uint32_t totals[total_words(Folds{})][WARP];
};

// Whether a search can stop: this warp has a match, or one whose leaves come sooner has.
INLINE bool may_stop(const Arguments &arguments, const Job &job, bool found) {
    if (job.parts > 1) {
        unsigned *soonest = ticket_at(arguments.launch, job.ticket) + 1;
        const unsigned rank =
            arguments.plan.indexed ? ~(job.part * ROW_WARPS + threadIdx.x / WARP) : 0;
        if (found)
            atomicMax(soonest, max(rank, 1U));
        else if (threadIdx.x % WARP == 0)
            found = *static_cast<volatile unsigned *>(soonest) > rank;
    }
    return __any_sync(ALL_LANES, found);
}

// Leaves the totals of the leaves on the desk. True if it has stopped early.
template <class Folds> INLINE bool fold_leaves(const Arguments &arguments, Desk<Folds> &desk) {
    const int &team_log2 = desk.job.team_log2;
    auto done = [&]() -> int & { return desk.leaves_done[own_lane()]; };
#pragma unroll 1
    for (done() = 0; done() < desk.leaves; done() += WARP >> team_log2) {
        const int owner = done() + (own_lane() >> team_log2);
        Leaf leaf{{{}, desk.counts[owner]}, desk.firsts[owner]};
#pragma unroll
        for (int operand = 0; operand < INPUT_OPERANDS; operand++)
            leaf.start.offset[operand] = desk.offsets[operand][owner];
        bool found = false;
        fold_run<Folds, true>(arguments, run_in_leaf(arguments, leaf, team_log2),
                              [&](const auto &fold, auto &totals) {
                                  const auto total = join_team(fold, totals, team_log2);
                                  const int lane = own_lane();
                                  if (lane >> team_log2 << team_log2 == lane)
                                      put_words(&desk.totals[0][done() + (lane >> team_log2)], WARP,
                                                total);
                                  if constexpr (Folds::COMBINER == MATCHES)
                                      found = total.tally;
                              });
        if (Folds::COMBINER == MATCHES && arguments.plan.stops && desk.job.share_log2 > 0 &&
            may_stop(arguments, desk.job, found)) {
            __syncwarp();
            if (own_lane() >= done() + (WARP >> team_log2))
                desk.counts[own_lane()] = 0;
            return true;
        }
    }
    return false;
}

// Folds the warp's share, 32 leaves a round. The first lane of each result gets its state.
template <class Folds> INLINE state fold_share(const Arguments &arguments, Desk<Folds> &desk) {
    constexpr int COMBINER = Folds::COMBINER;
    const plan &plan = arguments.plan;
    const Job &job = desk.job;
#pragma unroll 1
    for (desk.rounds[own_lane()] = 0;; desk.rounds[own_lane()]++) {
        int lane = own_lane();
        const int64_t number = job.first_leaf + int64_t(desk.rounds[lane]) * WARP +
                               (lane & ((1 << job.spread_log2) - 1));
        const Leaf leaf = locate_leaf(reread(arguments), desk.outputs[lane], number,
                                      arguments.launch.thread_log2 + job.team_log2,
                                      COMBINER == MATCHES && plan.stops);
#pragma unroll
        for (int operand = 0; operand < INPUT_OPERANDS; operand++)
            desk.offsets[operand][lane] = leaf.start.offset[operand];
        desk.firsts[lane] = leaf.first;
        desk.counts[lane] = int(leaf.start.count);
        const int leaves = WARP - __clz(__ballot_sync(ALL_LANES, leaf.start.count > 0));
        if (lane == 0)
            desk.leaves = leaves;
        __syncwarp();

        const bool stopped = fold_leaves(arguments, desk);
        lane = own_lane(); // not kept in a register meanwhile
        __syncwarp();
        const Indices indices{desk.firsts[lane], 1, desk.counts[lane]};
        Collected own{};
        Folds::with_fold(arguments, [&](auto fold) {
            own = collect(fold,
                          get_words<typename decltype(fold)::Total>(&desk.totals[0][lane], WARP),
                          indices);
        });
        state total = settled<Folds>(reread(arguments), own, desk.outputs[lane], indices);
        const unsigned round = desk.rounds[lane];
        const bool last = int64_t(round + 1) * WARP >> job.share_log2 || stopped ||
                          __any_sync(ALL_LANES, indices.count == 0);
        const unsigned carries = round & ~(round + 1);
        // One loop makes both kinds of join, as the code of a merge is long.
        int level = 0;
#pragma unroll 1
        for (unsigned levels = last ? round : carries; level < job.spread_log2 || levels; level++) {
            const bool in_round = level < job.spread_log2;
            const state other =
                in_round ? shuffle_state<COMBINER>(total, lane ^ 1 << level)
                         : load_state<COMBINER, false>(desk.waiting[__ffs(levels) - 1], 1);
            total = merge(&plan, COMBINER, in_round ? total : other, in_round ? other : total);
            levels &= in_round ? levels : levels - 1;
        }
        if (last)
            return total;
        if (lane == 0)
            store_state<COMBINER>(desk.waiting[__popc(carries)], 1, total);
    }
}

// Joins the states of the warps and the blocks that share a result. True in the one thread that
// then has it all, or where none do, in the first lane of each result.
template <int COMBINER>
INLINE bool join_shares(const Arguments &arguments, const Job &job, state &total) {
    constexpr int WORDS = state_words(COMBINER);
    __shared__ uint64_t of_warps[WORDS * ROW_WARPS];
    const plan &plan = arguments.plan;
    const unsigned lane = own_lane(), warp = threadIdx.x / WARP;
    const unsigned warps = 1 << job.warps_log2;
    // A block can have a segment's first part and another's last, so those take turns.
    auto partial = [&](unsigned part) {
        return reinterpret_cast<uint64_t *>(arguments.launch.partials) +
               (2 * (job.ticket + part) + !part) * WORDS;
    };
    enum { WARPS, BLOCKS, WARPS_OF_BLOCKS };
    const int last_stage = job.parts > 1 ? WARPS_OF_BLOCKS : warps > 1 ? WARPS : -1;
#pragma unroll 1
    for (int stage = WARPS; stage <= last_stage; stage++) {
        if (stage == BLOCKS) {
            if (threadIdx.x == 0)
                store_state<COMBINER>(partial(job.part), 1, total);
            if (!nadir::detail::is_last_block(ticket_at(arguments.launch, job.ticket), job.parts))
                return false;
            if (COMBINER == MATCHES && threadIdx.x == 0)
                ticket_at(arguments.launch, job.ticket)[1] = 0;
            const unsigned part = 2 * threadIdx.x;
            total = merge(&plan, COMBINER,
                          part < job.parts ? load_state<COMBINER, true>(partial(part), 1)
                                           : identity(&plan, COMBINER),
                          part + 1 < job.parts ? load_state<COMBINER, true>(partial(part + 1), 1)
                                               : identity(&plan, COMBINER));
        } else {
            __syncthreads();
            if (lane == 0)
                store_state<COMBINER>(of_warps + warp, ROW_WARPS, total);
            __syncthreads();
            total =
                load_state<COMBINER, false>(of_warps + (warp & -warps) + lane % warps, ROW_WARPS);
        }
        if (stage == BLOCKS || warp % warps == 0)
            total = join_lanes<COMBINER>(plan, total, stage == BLOCKS ? 5 : job.warps_log2);
    }
    return warp % warps == 0 && (lane & ((1 << job.spread_log2) - 1)) == 0;
}

template <class Folds> INLINE void fold_rows(const Arguments &arguments) {
    const bool has_segments = arguments.plan.offsets;
    if (has_segments && *reinterpret_cast<const unsigned *>(arguments.launch.segments.verdict))
        return;
    __shared__ Desk<Folds> desks[ROW_WARPS];
    Desk<Folds> &desk = desks[threadIdx.x / WARP];
    SegmentJobs segments{-1};
#pragma unroll 1
    for (;; segments = desk.segments) {
        Job job{};
        int64_t output = -1;
        if (!has_segments)
            output = plain_job(reread(arguments), job);
        else if (!segments.next(reread(arguments), job, output))
            return;
        __syncwarp();
        if (own_lane() == 0)
            desk.job = job, desk.segments = segments;
        desk.outputs[own_lane()] = output;
        __syncwarp();
        state total = fold_share(reread(arguments), desk);
        if (join_shares<Folds::COMBINER>(reread(arguments), desk.job, total) &&
            desk.outputs[own_lane()] >= 0)
            finish_result<Folds>(reread(arguments), desk.outputs[own_lane()], total);
        if (!has_segments)
            return;
    }
}
