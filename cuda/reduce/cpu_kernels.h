/* What the CPU's kernels have in common. */
#ifndef NADIR_REDUCE_CPU_KERNELS_H
#define NADIR_REDUCE_CPU_KERNELS_H

#include "combine.h"

/* The most elements of one result that a kernel takes in a call, and the most results. The steps
 * shape the tree of all but float sums along an axis, so they are the same everywhere. */
enum {
    WIDE_STEP = 8 * LEAF,
    FLOAT_SUM_STEP = 32 * WIDE_STEP, /* for long streams; threads still share by WIDE_STEP */
    CONVERTING_STEP = LEAF,
    ACROSS_STEP = 128,
    MAX_WIDTH = 4096,
};

enum { CACHE_LINE = 64 };

/* Elements `first` to `first + count - 1` of `width` results that are neighbours on the first kept
 * axis. Both counts are at least 1. */
struct patch {
    struct inputs in;
    int64_t first;
    int count, width;
};

/* A row of totals keeps only the bytes of each state that its combiner uses: an eighth of them for
 * a float sum, whose rows pass between cores. */
INLINE ptrdiff_t total_bytes(int combiner) {
    return combiner == SUM_F32 ? 4 : 8 * state_words(combiner);
}

INLINE struct state total_at(int combiner, const char *totals, int j) {
    const char *from = totals + j * total_bytes(combiner);
    struct state total = state_of(load_bits(combiner == SUM_F32 ? 4 : 8, from), 0, 0, 0);
#pragma GCC unroll 4
    for (int word = 1; word < state_words(combiner); word++)
        total.word[word] = ((const uint64_t *)from)[word];
    return total;
}

INLINE void set_total(int combiner, char *totals, int j, struct state total) {
    char *to = totals + j * total_bytes(combiner);
    if (combiner == SUM_F32) {
        *(float *)to = f32_word(total);
        return;
    }
#pragma GCC unroll 4
    for (int word = 0; word < state_words(combiner); word++)
        ((uint64_t *)to)[word] = total.word[word];
}

typedef void cpu_kernel(const struct task *task, const struct patch *patch, char *totals);

/* Any type, map and strides. */
cpu_kernel nadir_impl_converting;

/* For each wide case, along and then across; one table for each instruction set. */
typedef cpu_kernel *const wide_table[KERNEL_COUNT - COMBINER_COUNT][2];
extern wide_table nadir_impl_wide_baseline, nadir_impl_wide_avx2, nadir_impl_wide_avx512;

INLINE const struct axis *first_kept_axis(const struct task *task) {
    return &task->axes[task->plan.reduced_rank];
}

#endif
