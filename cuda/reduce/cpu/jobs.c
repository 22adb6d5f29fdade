/* Cuts a task into tiles and steps, and shares those among threads. Whatever can change a bit of a
 * result is sized from the task alone. */
#include "../combine.h"
#include "../float_mode.h"
#include "pool.h"
#include "program.h"

enum {
    JOB_BYTES = 1 << 17,    /* the least that repays handing a job to another thread */
    SHORTEST_ROW = 8,       /* that is worth reading along */
    SEGMENT_UNIT = 1 << 16, /* of work, in elements; a tile of segments stays within one */
    SEGMENT_COST = 64,      /* in elements too */
};

struct job_list {
    struct program program;
    struct workspace *workspace;
    struct pool *pool;
    int64_t jobs;

    int64_t tiles_per_row, tiles_per_plane, tiles;
    int64_t units_per_row, longest_segment; /* longer ones are shared like whole tiles */

    /* Where threads share tiles: these, or else `shared`. */
    const struct tile *shared;
    int64_t parts, part_length;
    _Atomic int64_t deciding_turn;
};

static bool is_read_in_place(const struct program *program, const struct axis *axis) {
    const int width = type_bytes(program->plan->in[IN_X].type);
    return program->reads_strided ||
           (axis->stride[IN_X] == width &&
            (program->input_count == 1 || program->y_is_fixed || axis->stride[IN_Y] == width));
}

static bool reads_across(const struct task *task) {
    const struct plan *plan = &task->plan;
    const int64_t columns = task->axes[plan->reduced_rank].extent;
    if (task->across)
        return columns >= 4 || plan->offsets || plan->count < 32 || rows_abut(plan, task->axes);
    return !plan->offsets && task->axes->extent < SHORTEST_ROW && plan->count <= 512 &&
           columns >= 16;
}

static void size_blocks(struct program *program) {
    int buffers = program->input_count;
    int widest = type_bytes(program->lane_type);
    for (const struct pass *pass = program->passes; pass < program->passes + program->pass_count;
         pass++) {
        buffers += pass->map || pass->convert;
        widest = (int)larger(widest, pass->term_bytes);
    }
    program->streams =
        program->pass_count == 1 && buffers == program->input_count && !program->convert[IN_X] &&
        !program->convert[IN_Y] &&
        is_read_in_place(program, program->across ? kept_axes(program) : program->task->axes);
    program->comes_from_memory =
        (double)program->plan->count * (double)program->plan->outputs * widest > 1 << 20;
    program->takes_runs = false;
    program->block_length = BLOCK_BYTES / widest / (buffers > 1 ? 2 : 1);
}

static void size_along(struct program *program) {
    enum { MOST_RESULTS = 512, LONG_RUN_BYTES = 1024 };
    const struct plan *plan = program->plan;
    const int width = type_bytes(plan->in[IN_X].type);
    const int64_t extent = program->task->axes->extent;
    const int buffered_run = (int)smaller(program->run, program->block_length);
    program->takes_runs = plan->reduced_rank > 1 && plan->outputs > 1 &&
                          extent * width >= LONG_RUN_BYTES &&
                          extent <= (program->streams ? program->run : buffered_run);
    program->streams &= plan->reduced_rank == 1 || program->takes_runs;
    program->run = program->streams ? program->run : buffered_run;
    program->copies = program->strips = 1;
    if (program->takes_runs) {
        program->step = extent;
        program->width = MOST_RESULTS / 2; /* which leaves room for the deepest stack */
        return;
    }
    const int64_t step = larger(JOB_BYTES / width, MOST_IN_TOTAL);
    program->step = plan->stops ? program->run : smaller(step, (int64_t)program->run * MOST_LEAVES);
    program->width = plan->offsets ? MOST_RESULTS
                     : plan->count > program->run
                         ? 1
                         : (int)smaller(divide_up(step, larger(plan->count, 1)), MOST_RESULTS);
}

/* Whether the results of neighbouring strips follow one another in each output. */
static bool outputs_abut(const struct program *program) {
    const struct axis *kept = kept_axes(program);
    for (int operand = OUT_VALUE; operand < OPERAND_COUNT; operand++)
        if (kept[1].stride[operand] != kept->extent * kept->stride[operand])
            return false;
    return true;
}

enum { WIDE_ROW_BYTES = 256 };

/* How many narrow rows to take as one. Joining the copies costs as much as a few dozen rows do. */
static int count_copies(const struct plan *plan, int64_t columns, int64_t row_bytes) {
    enum { MOST_TOTALS = 256, LONG_ROW_BYTES = 1024 };
    int copies = 1;
    for (; !(plan->offsets && copies >= 4); copies *= 2) {
        const int64_t bytes = copies * row_bytes;
        const int64_t rows_to_repay = bytes < CACHE_LINE ? 32 : bytes < WIDE_ROW_BYTES ? 128 : 1024;
        if (copies * columns >= MOST_TOTALS || bytes >= LONG_ROW_BYTES ||
            copies * rows_to_repay > plan->count)
            break;
    }
    return copies;
}

static void size_across(struct program *program) {
    enum { SMALL_STRIP = 2048, STRIP_RESULTS = 512 };
    enum { PACKED_ROW_BYTES = 64, PACKED_ROWS = 32 };
    const struct plan *plan = program->plan;
    const int64_t columns = kept_axes(program)->extent;
    const int64_t row_bytes = columns * type_bytes(program->lane_type);
    program->copies = program->strips = 1;
    if (!plan->offsets && plan->rank > plan->reduced_rank + 1 && plan->count <= program->run &&
        plan->count * columns <=
            SMALL_STRIP * (row_bytes >= CACHE_LINE && row_bytes < WIDE_ROW_BYTES ? 8L : 1L) &&
        outputs_abut(program))
        program->strips = (int)larger(STRIP_RESULTS / columns, 1);
    else if (row_bytes < WIDE_ROW_BYTES && rows_abut(plan, program->task->axes))
        program->copies = count_copies(plan, columns, row_bytes);
    program->step = (int64_t)program->run * program->copies;
    program->packs_strips = program->strips > 1 && !program->y_is_fixed &&
                            row_bytes < PACKED_ROW_BYTES && plan->count <= PACKED_ROWS;

    /* Few rows leave most of the work to the planes and states, which should then stay in L1. */
    const int depth = 3 + (program->any_order ? 0 : log2_up(divide_up(plan->count, program->step)));
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): every state has words */
    const int64_t fitting = STACK_WORDS / (depth * state_words(program->combiner)) & -64;
    const int64_t wanted =
        plan->count >= 64 ? MAX_WIDTH
        : program->stores_totals
            ? 8192 / larger(type_bytes(program->passes->total_type), type_bytes(plan->out->type))
            : 512;
    program->width = (int)smaller(smaller(fitting, MAX_WIDTH), wanted);
}

static struct states stack_level(const struct program *program, uint64_t *stack, int results,
                                 int level) {
    struct states states = states_at(stack, results);
    states.words += (ptrdiff_t)level * state_words(program->combiner) * states.pitch;
    return states;
}

/* Makes a step's states. With `may_store`, it may write the results instead, and then is true. */
static bool take_step(const struct program *program, struct scratch *scratch,
                      const struct tile *tile, int64_t first, int64_t count, struct states states,
                      bool may_store) {
    int64_t offsets[MOST_LEAVES + 1];
    if (program->may_leave_range)
        take_range_errors();
    const struct step step = fold_step(program, scratch, tile, first, count, offsets);
    const bool range_errors = program->may_leave_range && take_range_errors();
    if (may_store && program->stores_totals && step.copies == 1 && !range_errors) {
        store_totals(program, scratch, tile);
        return true;
    }
    collect_states(program, scratch, tile, &step, range_errors, states);
    return false;
}

static bool are_decided(const struct program *program, struct states states, int results) {
    int undecided = !program->plan->stops;
    for (int i = 0; i < results && !undecided; i++)
        undecided = !states.words[i];
    return !undecided;
}

/* Leaves the states of elements `first` up to `end` at the bottom of the stack. It gives up if a
 * part whose turn comes before `turn` has decided the results. */
static struct states fold_range(struct job_list *list, struct scratch *scratch,
                                const struct tile *tile, int64_t first, int64_t end, int64_t turn) {
    const struct program *program = &list->program;
    const int results = tile->width * tile->strips;
    const struct states bottom = stack_level(program, scratch->stack, results, 0);
    const int64_t steps = divide_up(end - first, program->step);
    const bool backwards = program->plan->stops && program->plan->descending;
    for (int i = 0; steps == 0 && i < results; i++)
        set_state(program->combiner, bottom, i, identity(program->plan, program->combiner));
    int level = 0;
    for (int64_t done = 0; done < steps; done++, level++) {
        const int64_t start = first + (backwards ? steps - 1 - done : done) * program->step;
        const int64_t count = smaller(program->step, end - start);
        const int64_t extra = count > program->copies ? count & (program->copies - 1) : 0;
        struct states top = stack_level(program, scratch->stack, results, level);
        take_step(program, scratch, tile, start, count - extra, top, false);
        if (extra) {
            const struct states more = stack_level(program, scratch->stack, results, level + 1);
            take_step(program, scratch, tile, start + count - extra, extra, more, false);
            merge_states(program, top, more, results);
        }
        const bool to_bottom = program->any_order || done + 1 == steps;
        for (int64_t carries = done; to_bottom ? level > 0 : carries & 1; carries >>= 1) {
            const struct states under = stack_level(program, scratch->stack, results, --level);
            merge_states(program, under, top, results);
            top = under;
        }
        if (are_decided(program, bottom, results) || list->deciding_turn < turn)
            break;
    }
    return bottom;
}

static void reduce_tile(struct job_list *list, struct scratch *scratch, const struct tile *tile) {
    const struct program *program = &list->program;
    const int64_t count = tile->place.count;
    struct states states = states_at(scratch->stack, tile->width * tile->strips);
    const bool at_once =
        tile->offsets || (count > 0 && count <= program->step &&
                          (count < program->copies || count % program->copies == 0));
    if (!at_once)
        states = fold_range(list, scratch, tile, 0, count, 0);
    else if (take_step(program, scratch, tile, 0, count, states, true))
        return;
    finish_tile(program, scratch, tile, states);
}

static struct tile locate_tile(const struct job_list *list, int64_t number) {
    const struct program *program = &list->program;
    const struct axis *kept = kept_axes(program);
    const int64_t column = take_digit(&number, list->tiles_per_row) * program->width;
    int64_t strips = 1;
    if (program->strips > 1) {
        const int64_t strip = take_digit(&number, list->tiles_per_plane) * program->strips;
        strips = smaller(program->strips, kept[1].extent - strip);
        number = number * kept[1].extent + strip;
    }
    return (struct tile){
        locate_output(program->plan, program->task->axes, number * kept->extent + column),
        (int)smaller(program->width, kept->extent - column), (int)strips, NULL};
}

/* The first of `count` things that a job takes. */
static int64_t share_start(const struct job_list *list, int64_t count, int64_t job) {
    return count / list->jobs * job + smaller(job, count % list->jobs);
}

static void reduce_tiles(void *context, unsigned thread, int64_t job) {
    struct job_list *list = context;
    const int64_t end = share_start(list, list->tiles, job + 1);
    for (int64_t number = share_start(list, list->tiles, job); number < end; number++) {
        const struct tile tile = locate_tile(list, number);
        reduce_tile(list, &list->workspace->of_thread[thread], &tile);
    }
}

static int tile_width(const struct job_list *list) {
    return list->shared ? list->shared->width : list->program.width;
}

static struct states partial_states(const struct job_list *list, int64_t job) {
    return stack_level(&list->program, list->workspace->partials, tile_width(list), (int)job);
}

static void fold_part(void *context, unsigned thread, int64_t job) {
    struct job_list *list = context;
    const struct program *program = &list->program;
    const struct tile tile = list->shared ? *list->shared : locate_tile(list, job / list->parts);
    const int64_t turn = job % list->parts;
    const int64_t part =
        program->plan->stops && program->plan->descending ? list->parts - 1 - turn : turn;
    const int64_t first = part * list->part_length;
    const int64_t length =
        list->deciding_turn < turn ? 0 : smaller(list->part_length, tile.place.count - first);
    const struct states states =
        fold_range(list, &list->workspace->of_thread[thread], &tile, first, first + length, turn);
    for (int word = 0; word < state_words(program->combiner); word++)
        memcpy(word_row(partial_states(list, job), word), word_row(states, word),
               tile.width * sizeof(uint64_t));
    /* Any deciding part's turn will do, so a race between two does no harm. */
    if (list->shared && turn < list->deciding_turn && are_decided(program, states, tile.width))
        list->deciding_turn = program->plan->indexed ? turn : -1;
}

/* Threads share each of `tiles` that have `count` elements to a result, by a power of two of steps.
 * False if there is no room or no use in that. */
static bool share_tiles(struct job_list *list, int64_t tiles, int64_t count) {
    const struct program *program = &list->program;
    /* NOLINTBEGIN(clang-analyzer-core.DivideZero): there are tiles, and every state has words */
    const int64_t room =
        PARTIAL_WORDS / (state_words(program->combiner) * partial_states(list, 0).pitch);
    const int64_t parts = smaller(list->jobs, room) / tiles;
    /* NOLINTEND(clang-analyzer-core.DivideZero) */
    /* Along, a tile of several results can be cut only between steps. */
    const bool cuts_anywhere =
        program->any_order && (program->across || (tile_width(list) == 1 && !program->takes_runs));
    list->part_length = cuts_anywhere ? 64L * program->copies : program->step;
    while (parts > 1 && list->part_length < divide_up(count, parts))
        list->part_length *= 2;
    list->parts = divide_up(count, list->part_length);
    if (parts <= 1 || list->parts <= 1)
        return false;
    nadir_impl_pool_run(list->pool, fold_part, list, tiles * list->parts);
    list->deciding_turn = INT64_MAX;
    for (int64_t number = 0; number < tiles; number++) {
        const struct tile tile = list->shared ? *list->shared : locate_tile(list, number);
        const int64_t first = number * list->parts;
        for (int64_t distance = 1; distance < list->parts; distance *= 2)
            for (int64_t part = first; part + distance < first + list->parts; part += 2 * distance)
                merge_states(program, partial_states(list, part),
                             partial_states(list, part + distance), tile.width);
        finish_tile(program, list->workspace->of_thread, &tile, partial_states(list, first));
    }
    return true;
}

static void share_tile(struct job_list *list, const struct tile *tile) {
    const struct program *program = &list->program;
    struct scratch *scratch = list->workspace->of_thread;
    if (program->plan->stops) { /* the first step may spare waking the threads */
        const int64_t length =
            smaller(tile->place.count, program->across ? 64L * program->copies : program->step);
        const int64_t first = program->plan->descending ? tile->place.count - length : 0;
        const struct states states = fold_range(list, scratch, tile, first, first + length, 0);
        if (are_decided(program, states, tile->width)) {
            finish_tile(program, scratch, tile, states);
            return;
        }
    }
    list->shared = tile;
    if (!share_tiles(list, 1, tile->place.count))
        reduce_tile(list, scratch, tile);
}

static int64_t segment_count(const struct program *program) {
    return program->task->axes[program->plan->segment_axis].extent;
}

/* Segments are laid end to end by their work, which is then cut into units. Gives the first segment
 * that starts in `unit` or after it. */
static int64_t first_segment_from(const struct program *program, int64_t unit) {
    const int64_t *offsets = program->plan->offsets;
    int64_t low = 0;
    for (int64_t high = segment_count(program); low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (((uint64_t)(offsets[middle] - offsets[0]) + (uint64_t)middle * SEGMENT_COST) /
                program->segment_unit <
            (uint64_t)unit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A `row` is a tile of the kept axes other than the segments'. */
static struct tile locate_segment(const struct job_list *list, int64_t row, int64_t segment) {
    const struct program *program = &list->program;
    const int64_t segments = segment_count(program);
    if (!program->across)
        return (struct tile){
            locate_output(program->plan, program->task->axes, row * segments + segment), 1, 1,
            NULL};
    const int64_t column = take_digit(&row, list->tiles_per_row);
    return locate_tile(list, (row * segments + segment) * list->tiles_per_row + column);
}

static void reduce_unit(struct job_list *list, struct scratch *scratch, int64_t row, int64_t unit) {
    const struct program *program = &list->program;
    const int64_t *offsets = program->plan->offsets;
    const int64_t end = first_segment_from(program, unit + 1);
    for (int64_t segment = first_segment_from(program, unit), next; segment < end; segment = next) {
        struct tile tile = locate_segment(list, row, segment);
        next = segment + 1;
        if (!program->across && tile.place.count <= program->run) {
            while (next < smaller(end, segment + program->width) &&
                   offsets[next + 1] - offsets[next] <= program->run)
                next++;
            tile.width = (int)(next - segment);
            tile.offsets = offsets + segment;
            tile.place.count = offsets[next] - offsets[segment];
        }
        if (tile.offsets || tile.place.count <= list->longest_segment)
            reduce_tile(list, scratch, &tile);
    }
}

static void reduce_units(void *context, unsigned thread, int64_t job) {
    struct job_list *list = context;
    const int64_t units = list->tiles * list->units_per_row;
    const int64_t end = share_start(list, units, job + 1);
    for (int64_t unit = share_start(list, units, job); unit < end; unit++)
        reduce_unit(list, &list->workspace->of_thread[thread], unit / list->units_per_row,
                    unit % list->units_per_row);
}

static void reduce_segments(struct job_list *list) {
    struct program *program = &list->program;
    const int64_t *offsets = program->plan->offsets;
    const int64_t segments = segment_count(program);
    const uint64_t work =
        (uint64_t)(offsets[segments] - offsets[0]) + (uint64_t)segments * SEGMENT_COST;
    list->tiles = (program->across ? list->tiles : program->plan->outputs) / segments;
    program->segment_unit = SEGMENT_UNIT / (program->across ? (int)smaller(program->width, 64) : 1);
    list->units_per_row = (int64_t)(work / program->segment_unit) + 1;
    const bool shares = list->jobs > list->tiles;
    list->longest_segment =
        shares ? larger((int64_t)(work / list->jobs) * list->tiles, program->step) : INT64_MAX;
    nadir_impl_pool_run(list->pool, reduce_units, list, list->jobs);
    for (int64_t segment = 0; shares && segment < segments; segment++)
        for (int64_t row = 0;
             offsets[segment + 1] - offsets[segment] > list->longest_segment && row < list->tiles;
             row++) {
            const struct tile tile = locate_segment(list, row, segment);
            share_tile(list, &tile);
        }
}

/* How many jobs the task is worth. */
static int64_t count_jobs(const struct program *program, int64_t threads) {
    const struct plan *plan = program->plan;
    const int64_t rows = plan->outputs / (plan->offsets ? segment_count(program) : 1);
    const double elements = (double)plan->count * (double)rows + (double)plan->outputs;
    const double bytes = elements * type_bytes(program->lane_type) * (program->streams ? 1 : 4);
    return threads > 1
               ? (int64_t)fmax(fmin(bytes / JOB_BYTES, (double)threads * JOBS_PER_THREAD), 1)
               : 1;
}

void VARIANT(run_task)(const struct task *task, struct workspace *workspace, struct pool *pool) {
    struct job_list list;
    struct program *program = &list.program;
    program->task = task;
    program->plan = &task->plan;
    program->across = reads_across(task);
    choose_passes(program);
    size_blocks(program);
    (program->across ? size_across : size_along)(program);

    const struct axis *kept = kept_axes(program);
    program->width = (int)smaller(program->width, kept->extent);
    list.workspace = workspace;
    list.pool = pool;
    list.shared = NULL;
    atomic_init(&list.deciding_turn, INT64_MAX);
    list.jobs = count_jobs(program, nadir_impl_pool_threads(pool));
    list.tiles_per_row = divide_up(kept->extent, program->width);
    list.tiles = task->plan.outputs / kept->extent * list.tiles_per_row;
    if (program->strips > 1) {
        list.tiles_per_plane = divide_up(kept[1].extent, program->strips);
        list.tiles = list.tiles / kept[1].extent * list.tiles_per_plane;
    }

    if (task->plan.offsets) {
        reduce_segments(&list);
    } else if (list.jobs > 1 && list.tiles == 1 && program->strips == 1) {
        const struct tile tile = locate_tile(&list, 0);
        share_tile(&list, &tile);
    } else if (list.jobs == 1 || program->strips > 1 ||
               !share_tiles(&list, list.tiles, task->plan.count)) {
        list.jobs = smaller(list.jobs, list.tiles);
        nadir_impl_pool_run(pool, reduce_tiles, &list, list.jobs);
    }
}
