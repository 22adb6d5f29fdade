#include "planner.h"

static enum nadir_status check_tensor(const struct nadir_tensor *tensor) {
    if (!is_type(tensor->type))
        return NADIR_ERROR_TYPE;
    if (tensor->rank < 0 || tensor->rank > NADIR_MAX_RANK)
        return NADIR_ERROR_SHAPE;
    if (tensor->rank > 0 && !tensor->shape)
        return NADIR_ERROR_NULL;
    int64_t elements = 1; /* leaving out empty axes, so that the product of any others fits too */
    for (int axis = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axis] < 0)
            return NADIR_ERROR_SHAPE;
        if (__builtin_mul_overflow(elements, larger(tensor->shape[axis], 1), &elements))
            return NADIR_ERROR_OVERFLOW;
    }
    return NADIR_OK;
}

static enum nadir_status check_second_input(const struct nadir_tensor *x,
                                            const struct nadir_tensor *y) {
    if ((y->type != x->type && !(is_byte(x->type) && is_byte(y->type))) || y->rank != x->rank)
        return NADIR_ERROR_MISMATCH;
    TRY(check_tensor(y));
    for (int axis = 0; axis < x->rank; axis++)
        if (y->shape[axis] != x->shape[axis])
            return NADIR_ERROR_MISMATCH;
    return NADIR_OK;
}

static enum nadir_status find_reduced_axes(const struct nadir_reduction *request, uint32_t *mask) {
    const int rank = request->x.rank;
    if (request->axis_count < 0 || (!request->axes && request->axis_count > 0))
        return NADIR_ERROR_AXIS;
    *mask = request->axes ? 0 : (uint32_t)((UINT64_C(1) << rank) - 1);
    for (int i = 0; i < request->axis_count; i++) {
        const int axis = request->axes[i] < 0 ? request->axes[i] + rank : request->axes[i];
        if (axis < 0 || axis >= rank || *mask >> axis & 1)
            return NADIR_ERROR_AXIS;
        *mask |= 1U << axis;
    }
    return NADIR_OK;
}

static bool pieces_are_valid(const struct nadir_reduction *request, uint32_t reduced_axes) {
    if (reduced_axes == 0 || reduced_axes & (reduced_axes - 1))
        return false;
    return request->offsets ? request->group_size == 0 && request->segment_count >= 0 &&
                                  request->segment_count < INT64_MAX / 8
                            : request->group_size > 0 && request->segment_count == 0;
}

enum nadir_status nadir_impl_outline(const struct nadir_reduction *request,
                                     struct outline *outline) {
    const struct nadir_tensor *x = &request->x;
    const struct operation *operation = outline->operation = nadir_impl_operation(request->op);
    if (!operation)
        return NADIR_ERROR_OPERATION;
    TRY(check_tensor(x));
    if (map_is_binary(operation->map))
        TRY(check_second_input(x, &request->y));
    else if (request->y.data || request->y_channels.scales)
        return NADIR_ERROR_MISMATCH;
    TRY(find_reduced_axes(request, &outline->reduced_axes));
    outline->in_pieces = request->group_size || request->offsets || request->segment_count;
    if (outline->in_pieces && !pieces_are_valid(request, outline->reduced_axes))
        return NADIR_ERROR_SEGMENTS;

    struct nadir_result_shape *result = &outline->result;
    result->type = nadir_impl_result_type(operation->result, operation->map, request);
    result->rank = 0;
    outline->count = outline->outputs = 1;
    for (int axis = 0; axis < x->rank; axis++) {
        int64_t extent = x->shape[axis];
        if (outline->reduced_axes >> axis & 1) {
            outline->count *= extent;
            if (!outline->in_pieces && !(request->flags & NADIR_KEEP_DIMS))
                continue;
            extent = request->offsets      ? request->segment_count
                     : request->group_size ? divide_up(extent, request->group_size)
                                           : 1;
        }
        result->shape[result->rank++] = extent;
        if (__builtin_mul_overflow(outline->outputs, extent, &outline->outputs))
            return NADIR_ERROR_OVERFLOW;
    }
    return NADIR_OK;
}
