/* The steps from a caller's request to a task, in the order they are taken. */
#ifndef NADIR_REDUCE_PLANNER_H
#define NADIR_REDUCE_PLANNER_H

#include "operations.h"

struct outline {
    const struct operation *operation;
    struct nadir_result_shape result;
    uint32_t reduced_axes; /* a bit for each */
    bool in_pieces;        /* groups or segments */
    int64_t count, outputs;
};

/* The axes as the caller numbers them, and after them the results' axis for groups or segments. */
struct strides {
    struct axis axes[NADIR_MAX_RANK + 1];
    int rank;
};

/* Holds every 64-bit integer and every double exactly, on x86-64 and on aarch64. */
typedef long double exact;

static inline exact scalar_value(struct nadir_scalar scalar) {
    return scalar.type == NADIR_F64   ? (exact)scalar.as.f64
           : scalar.type == NADIR_U64 ? (exact)scalar.as.u64
           : scalar.type == NADIR_I64 ? (exact)scalar.as.i64
                                      : 0;
}

static inline uint64_t integer_word(exact value) {
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static inline bool is_type(enum nadir_type type) { return type >= NADIR_BOOL && type <= NADIR_F64; }

static inline bool is_byte(enum nadir_type type) { return type == NADIR_I8 || type == NADIR_U8; }

/* Checks the operation, types, shapes and axes. */
enum nadir_status nadir_impl_outline(const struct nadir_reduction *request,
                                     struct outline *outline);

/* Checks the outputs and parameters, and fills the plan but for its axes. */
enum nadir_status nadir_impl_plan_arithmetic(const struct nadir_reduction *request,
                                             const struct outline *outline, struct plan *plan);

/* The part of that which says what matches or differs. */
void nadir_impl_plan_comparisons(const struct nadir_reduction *request, unsigned traits,
                                 struct plan *plan);

/* Checks pointers and strides, and fills the task's bounds. */
enum nadir_status nadir_impl_find_strides(const struct nadir_reduction *request,
                                          const struct outline *outline, struct task *task,
                                          struct strides *strides);

/* Whether an output shares a byte with another array. */
bool nadir_impl_outputs_overlap(const struct task *task, const struct strides *strides);

/* Orders and merges the axes. Groups are one more kept axis, so a short last group is a task of its
 * own: `remainder` asks for that one. False if the task would have no results. */
bool nadir_impl_plan_layout(const struct nadir_reduction *request, const struct outline *outline,
                            const struct strides *strides, bool remainder, struct task *task);

#endif
