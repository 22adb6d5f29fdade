/* Puts the axes in the order of memory, and merges those that continue each other. */
#include <stdlib.h>

#include "planner.h"

/* How far a step along the axis moves in the inputs. An axis that stays put sorts last. */
static uint64_t input_stride(const struct axis *axis) {
    return (uint64_t)larger(llabs(axis->stride[IN_X]), llabs(axis->stride[IN_Y])) - 1;
}

static void turn_forward(struct plan *plan, struct axis *axis) {
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        plan->origin[operand] += axis->stride[operand] * (axis->extent - 1);
        axis->stride[operand] = -axis->stride[operand];
    }
}

static bool continues(const struct axis *inner, const struct axis *outer) {
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        int64_t next;
        if (__builtin_mul_overflow(inner->stride[operand], inner->extent, &next) ||
            next != outer->stride[operand])
            return false;
    }
    return true;
}

/* Adds an axis outside the `count` in `list`. With `any_order`, it goes where memory has it. */
static void insert_axis(struct plan *plan, struct axis *list, int *count, struct axis axis,
                        bool any_order) {
    if (axis.extent <= 1)
        return;
    if (any_order && axis.stride[IN_X] < 0)
        turn_forward(plan, &axis);
    int at = (*count)++;
    for (; any_order && at > 0 && input_stride(&axis) < input_stride(&list[at - 1]); at--)
        list[at] = list[at - 1];
    list[at] = axis;
}

/* Returns how many are left, which is at least one. */
static int merge_axes(struct axis *list, int count) {
    if (count == 0)
        list[0] = (struct axis){.extent = 1};
    int last = 0;
    for (int i = 1; i < count; i++) {
        if (continues(&list[last], &list[i]))
            list[last].extent *= list[i].extent;
        else
            list[++last] = list[i];
    }
    return last + 1;
}

/* Cuts `reduced` into the whole groups, which `groups` counts, or leaves it the remainder. */
static void cut_groups(struct plan *plan, int64_t size, bool remainder, struct axis *reduced,
                       struct axis *groups) {
    const int64_t whole = reduced->extent / size;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        if (whole > 0 && groups->extent > 1)
            groups->stride[operand] += reduced->stride[operand] * size;
        plan->origin[operand] += remainder ? whole * groups->stride[operand] : 0;
    }
    reduced->extent = remainder ? reduced->extent % size : size;
    groups->extent = remainder ? reduced->extent > 0 : whole;
}

/* Segments go first among the kept axes, unless another's neighbours are nearer in memory. */
static void insert_segments(struct task *task, const struct axis *segments, int kept_rank) {
    struct plan *plan = &task->plan;
    struct axis *kept = task->axes + plan->reduced_rank;
    memmove(kept + task->across + 1, kept + task->across,
            (size_t)(kept_rank - task->across) * sizeof *kept);
    kept[task->across] = *segments;
    plan->segment_axis = plan->reduced_rank + task->across;
    plan->rank = (uint8_t)(plan->reduced_rank + kept_rank + 1);
}

/* Every operation on two inputs treats them alike, and kernels expect only y to be broadcast. */
static void swap_inputs(struct task *task) {
#define SWAP(a, b)                   \
    do {                             \
        const __typeof__(a) was = a; \
        (a) = b;                     \
        (b) = was;                   \
    } while (0)
    struct plan *plan = &task->plan;
    SWAP(plan->in[IN_X], plan->in[IN_Y]);
    for (int x = IN_X; x <= X_CHANNEL; x += X_CHANNEL) {
        SWAP(task->bounds[x], task->bounds[x + 1]);
        SWAP(plan->origin[x], plan->origin[x + 1]);
        for (struct axis *axis = task->axes; axis < task->axes + plan->rank; axis++)
            SWAP(axis->stride[x], axis->stride[x + 1]);
    }
}

bool nadir_impl_plan_layout(const struct nadir_reduction *request, const struct outline *outline,
                            const struct strides *strides, bool remainder, struct task *task) {
    struct plan *plan = &task->plan;
    struct axis pieces = strides->axes[strides->rank];
    memset(plan->origin, 0, sizeof plan->origin);
    plan->count = outline->count;
    plan->outputs = outline->outputs;

    int count = 0;
    for (int number = strides->rank - 1; number >= 0; number--) {
        if (!(outline->reduced_axes >> number & 1))
            continue;
        struct axis axis = strides->axes[number];
        if (request->group_size) {
            plan->outputs /= pieces.extent;
            cut_groups(plan, request->group_size, remainder, &axis, &pieces);
            plan->outputs *= pieces.extent;
            plan->count = axis.extent;
        }
        insert_axis(plan, task->axes, &count, axis, !plan->indexed && !outline->in_pieces);
    }
    plan->reduced_rank = (uint8_t)merge_axes(task->axes, count);

    struct axis *kept = task->axes + plan->reduced_rank;
    count = 0;
    for (int number = strides->rank - 1; number >= 0; number--)
        if (!(outline->reduced_axes >> number & 1))
            insert_axis(plan, kept, &count, strides->axes[number], true);
    if (request->group_size)
        insert_axis(plan, kept, &count, pieces, true);
    const int kept_rank = merge_axes(kept, count);
    plan->rank = (uint8_t)(plan->reduced_rank + kept_rank);
    task->across = input_stride(kept) < input_stride(task->axes);
    if (plan->offsets)
        insert_segments(task, &pieces, count ? kept_rank : 0);

    if (plan->single)
        plan->combiner = task->across ? SUM_REAL : SUM_F32;
    if (map_is_binary(plan->map) && !request->group_size && !kept->stride[IN_X] &&
        kept->stride[IN_Y])
        swap_inputs(task);
    return plan->outputs > 0;
}
