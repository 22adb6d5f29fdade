/* The CPU back end. Results are taken in tiles of neighbours, and a tile's elements in steps of one
 * kernel call. The steps' totals are joined in pairs, level by level, so threads can divide them at
 * any power of two without changing a bit. */
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend.h"
#include "cpu_kernels.h"
#include "cpu_pool.h"
#include "finish.h"

enum {
    MAX_THREADS = 1024,
    STACK_STATES = 8 * MAX_WIDTH, /* each thread's, for totals that await their neighbour */
    PARTIAL_STATES = 16 * MAX_WIDTH,
    WIDE_JOB_ELEMENTS = 1 << 15, /* the least that repays handing a job to another thread */
    CONVERTING_JOB_ELEMENTS = 1 << 12,
};

struct cpu_reducer {
    struct nadir_reducer base;
    wide_table *wide;
    unsigned threads;
    struct pool *pool;
    char *partials; /* and after them, the stacks */
};

struct run {
    const struct cpu_reducer *reducer;
    const struct task *task;
    cpu_kernel *kernel;
    int step, width;
    int call_length; /* a power of two of steps, where that changes no bit */
    int64_t tiles_per_row, tiles, tiles_per_job;
    int64_t parts; /* jobs that share a tile */
};

struct tile {
    struct place place; /* of its first result */
    int width;
};

uint32_t nadir_usable_isas(void) {
    uint32_t isas = NADIR_ISA_BASELINE;
#ifdef __x86_64__ /* these also ask whether the operating system saves the registers */
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2"))
        isas |= NADIR_ISA_AVX2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
        isas |= NADIR_ISA_AVX512;
#endif
    return isas;
}

static wide_table *choose_wide_table(uint32_t isas) {
#ifdef __x86_64__
    if (isas & (NADIR_ISA_AVX512 | NADIR_ISA_AVX2))
        return isas & NADIR_ISA_AVX512 ? &nadir_impl_wide_avx512 : &nadir_impl_wide_avx2;
#endif
    (void)isas;
    return &nadir_impl_wide_baseline;
}

INLINE void merge_totals(const struct plan *plan, int combiner, char *restrict into,
                         const char *restrict from, int width) {
    for (int j = 0; j < width; j++)
        set_total(combiner, into, j,
                  merge(plan, combiner, total_at(combiner, into, j), total_at(combiner, from, j)));
}

static void merge_rows(const struct plan *plan, char *into, const char *from, int width) {
    switch ((enum combiner)plan->combiner) {
#define MERGE_ROWS(combiner)                             \
    case combiner:                                       \
        merge_totals(plan, combiner, into, from, width); \
        break;
        EACH_COMBINER(MERGE_ROWS)
    case COMBINER_COUNT:
        break;
    }
}

static struct tile locate_tile(const struct run *run, int64_t number) {
    const int64_t extent = first_kept_axis(run->task)->extent;
    const int64_t column = take_digit(&number, run->tiles_per_row) * run->width;
    return (struct tile){locate_output(&run->task->plan, run->task->axes, number * extent + column),
                         (int)smaller(run->width, extent - column)};
}

/* Leaves the totals of elements `first` up to `end` at the bottom of `stack`. */
static void fold_range(const struct run *run, const struct tile *tile, int64_t first, int64_t end,
                       char *stack) {
    const struct plan *plan = &run->task->plan;
    struct patch patch = {inputs_at(plan, &tile->place), first, 0, tile->width};
    for (int j = 0; first == end && j < tile->width; j++)
        set_total(plan->combiner, stack, j, identity(plan->combiner));
    const ptrdiff_t row = tile->width * total_bytes(plan->combiner);
    char *top = stack;
    for (uint64_t steps = 0; patch.first < end; steps++, top += row) {
        patch.count = (int)smaller(run->call_length, end - patch.first);
        run->kernel(run->task, &patch, top);
        patch.first += patch.count;
        for (uint64_t carries = steps; patch.first == end ? top > stack : carries & 1;
             carries >>= 1, top -= row)
            merge_rows(plan, top - row, top, tile->width);
    }
}

INLINE void write_bare_sums(int combiner, char *to, int64_t stride, const char *totals, int width) {
#pragma GCC unroll 4
    for (int j = 0; j < width; j++)
        write_bare_sum(combiner, to + j * stride, total_at(combiner, totals, j));
}

static void finish_tile(const struct task *task, struct tile tile, const char *totals) {
    const struct plan *plan = &task->plan;
    const int64_t *strides = first_kept_axis(task)->stride;
    if (plan->bare_sum) {
        char *to = plan->operand[OUT_VALUE].data + tile.place.offset[OUT_VALUE];
        const int64_t stride = strides[OUT_VALUE];
        if (plan->combiner == SUM_F32)
            write_bare_sums(SUM_F32, to, stride, totals, tile.width);
        else
            write_bare_sums(SUM_F64, to, stride, totals, tile.width);
        return;
    }
    for (int j = 0; j < tile.width; j++) {
        finish(plan, plan->combiner, &tile.place, total_at(plan->combiner, totals, j));
        for (int operand = OUT_VALUE; operand < OPERAND_COUNT; operand++)
            tile.place.offset[operand] += strides[operand];
    }
}

static char *stack_of(const struct cpu_reducer *reducer, unsigned thread) {
    return reducer->partials +
           (PARTIAL_STATES + (size_t)thread * STACK_STATES) * sizeof(struct state);
}

static void fold_tiles(void *context, unsigned thread, int64_t job) {
    const struct run *run = context;
    char *stack = stack_of(run->reducer, thread);
    const int64_t first = job * run->tiles_per_job;
    for (int64_t i = 0; i < smaller(run->tiles_per_job, run->tiles - first); i++) {
        const struct tile tile = locate_tile(run, first + i);
        fold_range(run, &tile, 0, tile.place.count, stack);
        finish_tile(run->task, tile, stack);
    }
}

/* A power of two of steps. */
static int64_t part_length(const struct run *run, int64_t count) {
    int64_t length = run->step;
    while (length < divide_up(count, run->parts))
        length *= 2;
    return length;
}

static char *partials_of(const struct run *run, int64_t job) {
    return run->reducer->partials + job * run->width * total_bytes(run->task->plan.combiner);
}

static void fold_part(void *context, unsigned thread, int64_t job) {
    const struct run *run = context;
    const struct tile tile = locate_tile(run, job / run->parts);
    const int64_t length = part_length(run, tile.place.count);
    const int64_t part = job % run->parts;
    if (part > 0 && part >= divide_up(tile.place.count, length))
        return;
    char *stack = stack_of(run->reducer, thread);
    const int64_t first = part * length;
    fold_range(run, &tile, first, first + smaller(length, tile.place.count - first), stack);
    memcpy(partials_of(run, job), stack, tile.width * total_bytes(run->task->plan.combiner));
}

static void join_parts(const struct run *run, int64_t number) {
    const struct tile tile = locate_tile(run, number);
    const int64_t first = number * run->parts;
    const int64_t parts = divide_up(tile.place.count, part_length(run, tile.place.count));
    for (int64_t distance = 1; distance < parts; distance *= 2)
        for (int64_t part = 0; part + distance < parts; part += 2 * distance)
            merge_rows(&run->task->plan, partials_of(run, first + part),
                       partials_of(run, first + part + distance), tile.width);
    finish_tile(run->task, tile, partials_of(run, first));
}

/* How many jobs the task is worth. */
static int64_t count_jobs(const struct run *run, bool in_pieces) {
    const struct plan *plan = &run->task->plan;
    const int64_t rows = plan->outputs / (in_pieces ? first_kept_axis(run->task)->extent : 1);
    const int64_t most = (int64_t)run->reducer->threads * JOBS_PER_THREAD;
    int64_t elements;
    if (run->reducer->threads == 1)
        return 1;
    if (__builtin_mul_overflow(plan->count, rows, &elements))
        return most;
    const bool wide = run->kernel != nadir_impl_converting;
    return larger(smaller(elements / (wide ? WIDE_JOB_ELEMENTS : CONVERTING_JOB_ELEMENTS), most),
                  1);
}

/* Returns the number of jobs. */
static int64_t divide_work(struct run *run) {
    const struct plan *plan = &run->task->plan;
    const int64_t extent = first_kept_axis(run->task)->extent;
    const bool in_pieces = plan->offsets || plan->group_size;
    const int64_t jobs = count_jobs(run, in_pieces);
    const int64_t steps = divide_up(plan->count, run->step);

    int64_t width = 1;
    if (run->task->across) {
        const int depth = 65 - __builtin_clzll((uint64_t)steps | 1);
        width = smaller(MAX_WIDTH, STACK_STATES / depth & ~15); /* whole vectors */
    } else if (!in_pieces && steps <= 1) {
        width = smaller(256, divide_up(plan->outputs, jobs));
    }
    run->width = (int)smaller(width, extent);
    run->tiles_per_row = divide_up(extent, run->width);
    run->tiles = plan->outputs / extent * run->tiles_per_row;
    run->tiles_per_job = divide_up(run->tiles, jobs);
    run->parts = larger(smaller(smaller(jobs, PARTIAL_STATES / run->width) / run->tiles, steps), 1);
    return divide_up(run->tiles, run->tiles_per_job) * run->parts;
}

static bool offsets_are_valid(const struct task *task) {
    const int64_t *offsets = task->plan.offsets;
    const int64_t segments = first_kept_axis(task)->extent;
    for (int64_t i = 0; i < segments; i++)
        if (offsets[i] > offsets[i + 1])
            return false;
    return offsets[0] >= 0 && offsets[segments] <= task->plan.count;
}

static enum nadir_status run_on_cpu(struct nadir_reducer *base, const struct task *task) {
    const struct cpu_reducer *reducer = (struct cpu_reducer *)base;
    if (task->plan.offsets && !offsets_are_valid(task))
        return NADIR_ERROR_SEGMENTS;
    const bool wide = task->kernel >= COMBINER_COUNT;
    struct run run = {
        .reducer = reducer,
        .task = task,
        .kernel = wide ? (*reducer->wide)[task->kernel - COMBINER_COUNT][task->across]
                       : nadir_impl_converting,
        .step = task->across ? ACROSS_STEP
                : wide       ? WIDE_STEP
                             : CONVERTING_STEP,
    };
    const bool follows_tree = wide && !task->across && is_float_sum(task->plan.combiner);
    run.call_length = follows_tree ? FLOAT_SUM_STEP : run.step;
    const int64_t jobs = divide_work(&run);
    nadir_impl_pool_run(reducer->pool, run.parts > 1 ? fold_part : fold_tiles, &run, jobs);
    for (int64_t tile = 0; run.parts > 1 && tile < run.tiles; tile++)
        join_parts(&run, tile);
    return NADIR_OK;
}

static void close_cpu(struct nadir_reducer *base) {
    struct cpu_reducer *reducer = (struct cpu_reducer *)base;
    nadir_impl_pool_close(reducer->pool);
    free(reducer->partials);
    free(reducer);
}

static int64_t allowed_cpus(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : sysconf(_SC_NPROCESSORS_ONLN);
}

enum nadir_status nadir_reducer_open_cpu(struct nadir_reducer **opened, unsigned threads,
                                         uint32_t isa_mask) {
    if (!opened)
        return NADIR_ERROR_NULL;
    *opened = NULL;
    struct cpu_reducer *reducer = calloc(1, sizeof *reducer);
    if (!reducer)
        return NADIR_ERROR_RESOURCES;
    reducer->base = (struct nadir_reducer){.run = run_on_cpu, .close = close_cpu};
    reducer->wide = choose_wide_table(isa_mask & nadir_usable_isas());
    reducer->threads =
        (unsigned)smaller(threads ? threads : larger(allowed_cpus(), 1), MAX_THREADS);
    reducer->partials =
        aligned_alloc(CACHE_LINE, (PARTIAL_STATES + (size_t)reducer->threads * STACK_STATES) *
                                      sizeof(struct state));
    reducer->pool = nadir_impl_pool_open(reducer->threads);
    if (!reducer->partials || !reducer->pool) {
        close_cpu(&reducer->base);
        return NADIR_ERROR_RESOURCES;
    }
    *opened = &reducer->base;
    return NADIR_OK;
}
