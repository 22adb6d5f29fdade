#include "grid.h"

#include <stdlib.h>

static int log2_down(int64_t value) { return log2_up(value + 1) - 1; }

static bool suits_floats(double value) { return value >= 0x1p-30 && value <= 0x1p30; }

/* Bytes with two different scales have folds in floats, for the maps that meet them. */
static bool has_float_scales(const struct plan *plan) {
    const struct input *in = plan->in;
    return plan->dequantises && map_is_binary(plan->map) && plan->map != MAP_PRODUCT &&
           plan->map != MAP_COSINE && !in[IN_X].scales && !in[IN_Y].scales &&
           suits_floats(in[IN_X].scale) && suits_floats(in[IN_Y].scale);
}

static void choose_fold(struct plan *plan, struct launch *launch) {
    const int type = plan->in[IN_X].type;
    const bool in_floats = plan->narrow_result && type_is_float(type);
    const bool bytes_in_floats = plan->narrow_result && has_float_scales(plan);
    enum fold_kind kind = plan->integer ? OF_INTEGERS : OF_REALS;
    bool narrow = !plan->dequantises; /* the fold is of the stored width, and not of doubles */
    plan->combiner = plan->single ? SUM_F32 : plan->combiner;
    if (plan->map == MAP_ABS && plan->integer && (type == NADIR_BOOL || !plan->is_signed) &&
        plan->combiner != LOG_SUM)
        plan->map = MAP_VALUE;
    switch (plan->combiner) {
    case SUM_F32:
        kind = BY_TREE;
        break;
    case SUM_REAL:
        narrow = type != NADIR_F64 && (in_floats || bytes_in_floats);
        kind = narrow || map_takes_log(plan->map) ? OF_REALS : BY_TREE;
        narrow |= kind == BY_TREE && type == NADIR_F32;
        break;
    case PRODUCT:
        kind = plan->integer && output_of(plan, OUT_VALUE)->whole && plan->finish == FINISH_TOTAL
                   ? OF_INTEGERS
                   : OF_REALS;
        narrow =
            kind == OF_INTEGERS || in_floats ||
            (plan->narrow_result && plan->integer && type_bytes(type) == 1 && type != NADIR_BOOL);
        break;
    case LOG_SUM:
        kind = OF_REALS;
        narrow = in_floats &&
                 (plan->map == MAP_VALUE || (plan->parameter > 0.01 && plan->parameter < 1e4));
        break;
    case MATCHES:
        kind = has_float_scales(plan) ? OF_INTEGERS : kind;
        narrow |= kind == OF_INTEGERS;
        break;
    case SUMS:
    case SPAN_REAL:
    case MOMENTS:
        narrow = plan->integer || in_floats || bytes_in_floats;
        break;
    default:
        break;
    }
    launch->fold_kind = kind;
    launch->stored_width = type_bytes(type);
    launch->width = narrow ? type_bytes(type) : 8;
    launch->converts = !narrow && type != NADIR_F64;
    launch->has_truths = narrow && type == NADIR_BOOL;
    launch->packet_log2 = log2_up(PACKET_BYTES / launch->width);
    launch->thread_log2 = log2_up(ROW_RUN) + launch->packet_log2;
    launch->widest_team_log2 =
        kind == BY_TREE ? log2_up(LEAF) - launch->thread_log2 : log2_up(WARP);
}

static void set_floats(const struct plan *plan, struct launch *launch) {
    for (int input = 0; plan->dequantises && input < 2; input++) {
        const float high = as_f32(f32_bits((float)plan->in[input].scale) & ~0x1ffU);
        launch->scales[input] = (struct split_scale){high, (float)(plan->in[input].scale - high)};
    }
    const double tolerance = plan->integer ? 0 : as_f64(plan->tolerance);
    launch->tolerance_f32 =
        (float)tolerance > tolerance ? nextafterf((float)tolerance, 0) : (float)tolerance;
    launch->p_high = (float)plan->parameter;
    launch->p_low = (float)(plan->parameter - launch->p_high);
}

static size_t state_bytes(const struct plan *plan) {
    return state_words(plan->combiner) * sizeof(uint64_t);
}

static struct grid shape_rows(struct plan *plan, struct axis *axes, int64_t resident_blocks,
                              struct launch *launch) {
    struct row_grid *grid = &launch->rows;
    const bool by_tree = launch->fold_kind == BY_TREE;
    grid->flattens = by_tree && plan->reduced_rank > 1 && plan->outputs == 1 && axes->extent % LEAF;
    if (!grid->flattens && !plan->indexed && plan->reduced_rank > 1 && axes[0].extent < 8 &&
        axes[1].extent >= 32) {
        const struct axis inner = axes[0]; /* too short to be worth a leaf */
        axes[0] = axes[1];
        axes[1] = inner;
    }
    const int64_t length = plan->reduced_rank > 1 && !grid->flattens ? axes->extent : plan->count;
    const int64_t runs = length ? plan->count / length : 0;

    /* Where rows are short, a thread takes about eight packets, and a team spans a whole sector. A
     * lone result gets the widest team, for the tree's sake and to be quick. */
    const int packets_log2 = log2_up(length) - launch->packet_log2;
    const int team_log2 = (int)larger(
        larger(packets_log2 - log2_up(ROW_RUN), smaller(packets_log2 - 3, 2)), packets_log2 > 0);
    grid->team_log2 = (int)smaller(plan->outputs == 1 && runs == 1 ? INT32_MAX : team_log2,
                                   launch->widest_team_log2);
    grid->row_leaves = divide_up(length, INT64_C(1) << (launch->thread_log2 + grid->team_log2));
    grid->leaves = larger(grid->row_leaves * runs, 1);

    /* Warps take more leaves until one wave of blocks has them all, or each lane has one and no
     * blocks share a result. */
    const int leaves_log2 = log2_up(grid->leaves);
    int64_t blocks;
    for (grid->share_log2 = log2_up(WARP) - grid->team_log2;; grid->share_log2++) {
        const int64_t warps = divide_up(grid->leaves, INT64_C(1) << grid->share_log2);
        const int results_log2 =
            plan->stops && grid->leaves > 1 ? 0 : (int)larger(grid->share_log2 - leaves_log2, 0);
        const int64_t parts = divide_up(warps, ROW_WARPS);
        grid->warps_log2 = log2_up(smaller(warps, ROW_WARPS));
        grid->parts = (unsigned)smaller(parts, MOST_ROW_PARTS);
        grid->results_log2 = results_log2;
        blocks = divide_up(plan->outputs, ROW_WARPS >> grid->warps_log2 << results_log2) * parts;
        const bool has_room = parts == 1 || (parts <= MOST_ROW_PARTS && blocks <= MOST_TICKETS);
        if (has_room &&
            (blocks <= resident_blocks || (grid->share_log2 >= log2_up(WARP) && parts == 1)))
            break;
    }
    return (struct grid){false, blocks, grid->parts > 1 ? blocks : 0,
                         grid->parts > 1 ? 2 * blocks * state_bytes(plan) : 0};
}

/* NOLINTBEGIN(clang-analyzer-core.*): it cannot know that a task has results and elements */
static struct grid shape_segments(const struct plan *plan, const struct axis *axes,
                                  struct launch *launch) {
    struct segment_grid *grid = &launch->segments;
    const int64_t width = plan->segment_axis > 1 ? axes[1].extent : 1;
    grid->count = axes[plan->segment_axis].extent;
    grid->columns = (unsigned)smaller(width, WARP);
    grid->row_tiles = divide_up(width, WARP);
    grid->rows = plan->outputs / grid->count / width * grid->row_tiles;

    /* A range has at least a leaf, so that the parts of a long segment are in its tree. */
    const int64_t work = plan->count + grid->count * SEGMENT_COST + 1;
    const int64_t most_warps = MOST_ROW_PARTS / grid->rows * ROW_WARPS;
    grid->range_log2 = (int)larger(log2_up(divide_up(work, larger(most_warps, 1))),
                                   launch->thread_log2 + log2_up(WARP));
    const int64_t ranges = divide_up(work, INT64_C(1) << grid->range_log2);
    grid->warps = ranges > 1 ? (unsigned)divide_up(ranges, ROW_WARPS) * ROW_WARPS : 1;
    const int64_t blocks = divide_up(grid->rows * grid->warps, ROW_WARPS);
    const size_t tickets = grid->warps > 1 ? (size_t)blocks * grid->columns : 1;
    return (struct grid){false, blocks, tickets, 2 * tickets * state_bytes(plan)};
}

/* Fits a block's threads to `depth` of them to a packet. Returns the number of tiles. */
static int64_t shape_tiles(const struct plan *plan, int64_t width, int packet, int64_t most_results,
                           struct column_grid *grid) {
    const int64_t most_packets = COLUMN_THREADS / grid->depth;
    const int64_t fitting = grid->copies > 1 ? width : smaller(most_packets * packet, most_results);
    grid->row_strips = divide_up(width, fitting);
    grid->strip_results =
        (unsigned)smaller(width, divide_up(divide_up(width, grid->row_strips), packet) * packet);
    grid->strip_packets = (unsigned)divide_up((int64_t)grid->strip_results * grid->copies, packet);
    grid->strip_count = plan->outputs / width * grid->row_strips;
    grid->strips = (unsigned)smaller(
        smaller(most_packets / grid->strip_packets, most_results / grid->strip_results),
        grid->strip_count);
    return divide_up(grid->strip_count, grid->strips);
}

static struct grid shape_columns(const struct plan *plan, const struct axis *axes,
                                 struct launch *launch) {
    enum { ENOUGH_BLOCKS = 512, SHORTEST_RUN = 8, MOST_ABREAST = 32 };
    struct column_grid *grid = &launch->columns;
    const int64_t width = axes[plan->reduced_rank].extent;
    const int packet = 1 << launch->packet_log2;
    grid->copies = 1;
    if (width < 4L * packet && rows_abut(plan, axes))
        while (width * grid->copies % packet && grid->copies * 2L <= plan->count)
            grid->copies *= 2;
    const int64_t rows = divide_up(axes->extent, grid->copies);
    const int64_t runs = plan->count / axes->extent;

    /* Threads are as few to a packet as can take all the rows in one round and still fill the card.
     * Where that is too many, a block has no more results than threads, and takes several rounds.
     */
    const int64_t abreast =
        smaller(divide_up(width * grid->copies, packet),
                grid->copies > 1 ? COLUMN_THREADS : smaller(COLUMN_THREADS / packet, MOST_ABREAST));
    const unsigned deepest = 1U << log2_down(COLUMN_THREADS / abreast);
    grid->run = (unsigned)smaller(rows, COLUMN_RUN);
    int64_t chunks = divide_up(rows, grid->run) * runs;
    grid->depth = 1U << log2_up(smaller(chunks, deepest));
    const int64_t most_results = chunks <= deepest ? INT32_MAX : COLUMN_THREADS;
    int64_t tiles = shape_tiles(plan, width, packet, most_results, grid);
    while (tiles < ENOUGH_BLOCKS && grid->depth < deepest && grid->run >= 2 * SHORTEST_RUN) {
        grid->depth *= 2;
        grid->run = (grid->run + 1) / 2;
        tiles = shape_tiles(plan, width, packet, most_results, grid);
    }
    const int64_t results = (int64_t)grid->strips * grid->strip_results;
    while (results <= COLUMN_THREADS && grid->run >= 2 * SHORTEST_RUN &&
           tiles * divide_up(divide_up(rows, grid->run) * runs, grid->depth) <
               ENOUGH_BLOCKS / (grid->run > 32 ? 1 : 4))
        grid->run = (grid->run + 1) / 2;
    grid->run_chunks = divide_up(rows, grid->run);
    chunks = grid->run_chunks * runs;
    grid->rounds = divide_up(chunks, grid->depth);

    const int64_t tile_bytes = results * (int64_t)state_bytes(plan);
    const int64_t most_blocks = smaller(4L * ENOUGH_BLOCKS, MOST_PARTIAL_BYTES / tile_bytes);
    grid->part_rounds = divide_up(grid->rounds, larger(most_blocks / tiles, 1));
    grid->parts = (unsigned)divide_up(grid->rounds, grid->part_rounds);
    const int64_t blocks = tiles * grid->parts;
    return (struct grid){true, blocks, grid->parts > 1 ? blocks : 0,
                         grid->parts > 1 ? blocks * tile_bytes : 0};
}

/* NOLINTEND(clang-analyzer-core.*) */

struct grid nadir_impl_shape_grid(const struct task *task, int multiprocessors,
                                  struct preparation *preparation) {
    struct launch *launch = &preparation->arguments.launch;
    struct plan *plan = &preparation->arguments.plan;
    struct axis *axes = preparation->axes;
    *launch = (struct launch){.takes_pairs = map_is_binary(task->plan.map)};
    *plan = task->plan;
    memcpy(axes, task->axes, plan->rank * sizeof *axes);
    choose_fold(plan, launch);
    set_floats(plan, launch);

    const struct grid grid =
        plan->offsets ? shape_segments(plan, axes, launch)
        : task->across && plan->count > 0
            ? shape_columns(plan, axes, launch)
            : shape_rows(plan, axes, (int64_t)multiprocessors * ROW_BLOCKS, launch);
    launch->packet_axis = axes[grid.of_columns ? plan->reduced_rank : 0];
    for (int input = 0; input < 2; input++) {
        const int source = launch->takes_pairs ? input : IN_X;
        const uintptr_t first = (task->bounds[source].first + PACKET_BYTES - 1) & -PACKET_BYTES;
        const uintptr_t end = task->bounds[source].end & -PACKET_BYTES;
        launch->is_packed[input] = (grid.of_columns || !launch->rows.flattens) &&
                                   !launch->converts &&
                                   launch->packet_axis.stride[source] == launch->width;
        launch->roomy[input].first = first;
        launch->roomy[input].count = end > first ? end - first - PACKET_BYTES + 1 : 0;
    }
    memcpy(preparation->arguments.axes, axes, smaller(plan->rank, NEAR_AXES) * sizeof *axes);
    return grid;
}
