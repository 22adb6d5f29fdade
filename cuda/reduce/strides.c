/* Gives every operand its strides in bytes, and finds the bytes that each array spans. */
#include <stdlib.h>

#include "planner.h"

/* An array as the caller gave it, and where the strides of each of its axes go. */
struct array {
    const void *data;
    int64_t element_bytes;
    int rank;
    const int64_t *shape, *strides;
    struct axis *const *axes;
};

static enum nadir_status set_strides(const struct array *array, enum operand operand,
                                     struct bounds *bounds) {
    const int64_t *shape = array->shape;
    for (int axis = 0; axis < array->rank; axis++)
        if (shape[axis] == 0)
            return NADIR_OK;
    if (!array->data)
        return NADIR_ERROR_NULL;
    if ((uintptr_t)array->data & (uintptr_t)(array->element_bytes - 1))
        return NADIR_ERROR_ALIGNMENT;

    int64_t packed = 1;
    int64_t lowest = 0;
    int64_t span = array->element_bytes;
    for (int axis = array->rank - 1; axis >= 0; packed *= shape[axis--]) {
        int64_t stride = array->strides ? array->strides[axis] : packed;
        int64_t reach;
        if (shape[axis] == 1)
            continue;
        if (__builtin_mul_overflow(stride, array->element_bytes, &stride) ||
            __builtin_mul_overflow(stride, shape[axis] - 1, &reach) || reach == INT64_MIN ||
            __builtin_add_overflow(span, llabs(reach), &span))
            return NADIR_ERROR_OVERFLOW;
        lowest += smaller(reach, 0);
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the caller fills `rank` entries */
        array->axes[axis]->stride[operand] = stride;
    }
    bounds->first = (uintptr_t)array->data + (uintptr_t)lowest;
    return __builtin_add_overflow(bounds->first, span, &bounds->end) ? NADIR_ERROR_OVERFLOW
                                                                     : NADIR_OK;
}

static enum nadir_status set_list_bounds(const void *data, int64_t count, size_t element_bytes,
                                         struct bounds *bounds) {
    uintptr_t bytes;
    if (!data)
        return NADIR_OK;
    bounds->first = (uintptr_t)data;
    if (__builtin_mul_overflow(count, element_bytes, &bytes) ||
        __builtin_add_overflow(bounds->first, bytes, &bounds->end))
        return NADIR_ERROR_OVERFLOW;
    return bounds->first % element_bytes ? NADIR_ERROR_ALIGNMENT : NADIR_OK;
}

static enum nadir_status set_channels(const struct nadir_channels *channels, int input,
                                      struct task *task, struct strides *strides) {
    if (!channels->scales)
        return NADIR_OK;
    struct axis *axis = &strides->axes[(channels->axis + strides->rank) % strides->rank];
    axis->stride[X_CHANNEL + input] = 1;
    TRY(set_list_bounds(channels->scales, axis->extent, sizeof *channels->scales,
                        &task->bounds[X_CHANNEL + input]));
    return set_list_bounds(channels->zero_points, axis->extent, sizeof *channels->zero_points,
                           &task->bounds[X_ZERO_POINTS + input]);
}

enum nadir_status nadir_impl_find_strides(const struct nadir_reduction *request,
                                          const struct outline *outline, struct task *task,
                                          struct strides *strides) {
    const struct plan *plan = &task->plan;
    const struct nadir_tensor *x = &request->x;
    const struct nadir_result_shape *result = &outline->result;
    struct axis *pieces = &strides->axes[x->rank];
    struct axis *of_input[NADIR_MAX_RANK];
    struct axis *of_result[NADIR_MAX_RANK];
    int result_rank = 0;
    strides->rank = x->rank;
    *pieces = (struct axis){.extent = 1};
    for (int axis = 0; axis < x->rank; axis++) {
        strides->axes[axis] = (struct axis){.extent = x->shape[axis]};
        of_input[axis] = &strides->axes[axis];
        if (!(outline->reduced_axes >> axis & 1)) {
            of_result[result_rank++] = &strides->axes[axis];
        } else if (result->rank == x->rank) {
            pieces->extent = result->shape[result_rank];
            of_result[result_rank++] = pieces;
        }
    }
    for (int array = 0; array < ARRAY_COUNT; array++)
        task->bounds[array].first = task->bounds[array].end = 0;

    const bool binary = map_is_binary(plan->map);
    for (int input = IN_X; input <= (binary ? IN_Y : IN_X); input++) {
        const struct nadir_tensor *tensor = input == IN_X ? x : &request->y;
        TRY(set_strides(&(struct array){tensor->data, type_bytes(x->type), x->rank, x->shape,
                                        tensor->strides, of_input},
                        input, &task->bounds[input]));
    }
    TRY(set_channels(&request->x_channels, IN_X, task, strides));
    TRY(set_channels(binary ? &request->y_channels : &request->x_channels, IN_Y, task, strides));
    TRY(set_list_bounds(request->offsets, request->segment_count + 1, sizeof *request->offsets,
                        &task->bounds[OFFSETS]));

    const struct nadir_output *outputs[OPERAND_COUNT] = {
        [OUT_VALUE] = &request->value,
        [OUT_INDEX] = plan->indexed               ? &request->index
                      : plan->combiner == MOMENTS ? &request->mean
                                                  : &request->min,
        [OUT_MAX] = &request->max,
    };
    for (enum operand out = OUT_VALUE; out < OPERAND_COUNT; out++)
        if (outputs[out]->data)
            TRY(set_strides(&(struct array){outputs[out]->data,
                                            type_bytes(output_of(plan, out)->type), result_rank,
                                            result->shape, outputs[out]->strides, of_result},
                            out, &task->bounds[out]));
    return NADIR_OK;
}
