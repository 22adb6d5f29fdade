/* Decides what the elements are taken as, how they combine, and what scales the results. */
#include <float.h>

#include "numbers.h"
#include "planner.h"

static bool is_scalar(struct nadir_scalar scalar) {
    return !scalar.type || scalar.type == NADIR_I64 || scalar.type == NADIR_U64 ||
           scalar.type == NADIR_F64;
}

static enum nadir_status check_parameters(const struct nadir_reduction *request) {
    const bool valid =
        !(request->flags & ~(uint32_t)(NADIR_KEEP_DIMS | NADIR_SKIP_NAN | NADIR_SATURATE)) &&
        (unsigned)request->condition <= NADIR_IF_NAN &&
        (unsigned)request->rounding <= NADIR_ROUND_HALF_AWAY && is_scalar(request->comparand) &&
        request->tolerance >= 0 && isfinite(request->tolerance) && isfinite(request->ddof) &&
        (request->op != NADIR_NORM_P || request->p > 0);
    return valid ? NADIR_OK : NADIR_ERROR_PARAMETER;
}

static enum nadir_status check_quantisation(enum nadir_type type,
                                            struct nadir_quantisation quantisation) {
    const int lowest = type == NADIR_I8 ? INT8_MIN : 0;
    const bool valid = quantisation.scale == 0
                           ? quantisation.zero_point == 0
                           : is_byte(type) && isnormal(quantisation.scale) &&
                                 quantisation.scale > 0 && quantisation.zero_point >= lowest &&
                                 quantisation.zero_point <= lowest + UINT8_MAX;
    return valid ? NADIR_OK : NADIR_ERROR_QUANTISATION;
}

static enum nadir_status set_input(struct input *in, const struct nadir_tensor *tensor,
                                   const struct nadir_channels *channels) {
    const double scale = tensor->quantisation.scale;
    TRY(check_quantisation(tensor->type, tensor->quantisation));
    if (channels->scales ? scale != 0 || !is_byte(tensor->type) : channels->zero_points != NULL)
        return NADIR_ERROR_QUANTISATION;
    if (channels->scales && (channels->axis < -tensor->rank || channels->axis >= tensor->rank))
        return NADIR_ERROR_AXIS;
    *in = (struct input){tensor->data,
                         channels->scales,
                         channels->zero_points,
                         scale != 0 ? scale : 1,
                         (int16_t)tensor->quantisation.zero_point,
                         (uint8_t)tensor->type};
    return NADIR_OK;
}

/* Whether all the elements of a result have one of these scales, and no zero point. */
static bool channels_can_wait(const struct nadir_channels *channels, const struct outline *outline,
                              int rank) {
    return !channels->scales || (!channels->zero_points &&
                                 !(outline->reduced_axes >> (channels->axis + rank) % rank & 1));
}

/* Where the operation allows, quantised inputs are reduced as the exact integers q - zero_point,
 * and their scales are left for the result. */
static enum nadir_status set_inputs(const struct nadir_reduction *request,
                                    const struct outline *outline,
                                    const struct operation *operation, struct plan *plan) {
    const struct input *x = &plan->in[IN_X];
    const struct input *y = &plan->in[IN_Y];
    TRY(set_input(&plan->in[IN_X], &request->x, &request->x_channels));
    if (map_is_binary(operation->map))
        TRY(set_input(&plan->in[IN_Y], &request->y, &request->y_channels));
    else
        plan->in[IN_Y] = *x;

    const bool has_channels = x->scales || y->scales;
    const bool quantised =
        has_channels || x->scale != 1 || y->scale != 1 || x->zero_point || y->zero_point;
    plan->dequantises =
        quantised &&
        (operation->scaling == UNKNOWN ||
         (operation->traits & ONE_SCALE && (has_channels || x->scale != y->scale)) ||
         (has_channels && (request->init.type ||
                           !channels_can_wait(&request->x_channels, outline, request->x.rank) ||
                           !channels_can_wait(&request->y_channels, outline, request->x.rank))));
    if (plan->dequantises && fmax(x->scale, y->scale) > DBL_MAX / UINT8_MAX)
        return NADIR_ERROR_QUANTISATION;
    plan->integer = !type_is_float(x->type) && !plan->dequantises;
    plan->is_signed = type_is_signed(x->type) || type_is_signed(y->type) || x->type == NADIR_BOOL ||
                      x->zero_point || y->zero_point;
    plan->signed_total = (plan->is_signed && plan->map != MAP_ABS && plan->map != MAP_DISTANCE &&
                          plan->map != MAP_SQUARED_DISTANCE) ||
                         operation->result == RESULT_COUNT;
    return NADIR_OK;
}

/* The product of the scales that the elements leave out, of x alone or of x and y. */
static struct scaled unit_of(const struct plan *plan, int factors) {
    struct scaled unit = unscaled(1);
    for (int input = 0; input < factors && !plan->dequantises; input++)
        unit = scaled_multiply(unit, unscaled(plan->in[input].scale));
    return unit;
}

static int factors_of(enum scaling scaling) { return scaling == QUADRATIC ? 2 : scaling == LINEAR; }

/* A rounded quotient would leave 49 at a scale of 49 just under one step. */
static bool divides_exactly(struct scaled whole, double divisor) {
    const double above = normalised(whole).value;
    const double below = normalised(unscaled(divisor)).value;
    return fma(above / below, below, -above) == 0;
}

static enum nadir_status set_output(struct plan *plan, enum operand operand,
                                    const struct nadir_output *wanted, enum nadir_type default_type,
                                    int factors) {
    const enum nadir_type type = wanted->type ? wanted->type : default_type;
    const double scale = wanted->quantisation.scale;
    if (!is_type(type))
        return NADIR_ERROR_TYPE;
    TRY(check_quantisation(type, wanted->quantisation));
    struct output *out = &plan->out[operand - OUT_VALUE];
    const struct scaled unit = unit_of(plan, factors);
    const bool has_channels = plan->in[IN_X].scales || plan->in[IN_Y].scales;
    const bool joins_scales = scale != 0 && divides_exactly(unit, scale);
    *out = (struct output){
        .data = wanted->data,
        .factor = joins_scales ? scaled_divide(unit, unscaled(scale)) : unit,
        .divisor = joins_scales ? 0 : scale,
        .zero_point = (int16_t)wanted->quantisation.zero_point,
        .type = (uint8_t)type,
        .channel_factors = (uint8_t)(has_channels && !plan->dequantises ? factors : 0),
    };
    out->rescaled = out->channel_factors || out->divisor != 0 || scaled_value(out->factor) != 1;
    out->whole = !type_is_float(type) && scale == 0 && !out->rescaled;
    if (out->data && type_bytes(type) >= 4 && type != NADIR_F32 &&
        !(plan->indexed && operand == OUT_INDEX))
        plan->narrow_result = false;
    return NADIR_OK;
}

static enum nadir_status set_outputs(const struct nadir_reduction *request,
                                     const struct outline *outline,
                                     const struct operation *operation, struct plan *plan) {
    const bool extremes_wanted = request->min.data || request->max.data;
    const bool others_wanted = extremes_wanted || request->index.data || request->mean.data;
    if ((extremes_wanted && request->op != NADIR_MIN_MAX_MEAN) ||
        (request->mean.data && operation->for_reals != MOMENTS) ||
        (request->index.data && !plan->indexed) ||
        (!request->value.data && !others_wanted && outline->outputs))
        return NADIR_ERROR_OUTPUT;
    plan->narrow_result = true;
    TRY(set_output(plan, OUT_VALUE, &request->value, outline->result.type,
                   factors_of(operation->scaling)));
    if (request->index.data) {
        TRY(set_output(plan, OUT_INDEX, &request->index, NADIR_I64, 0));
        return output_of(plan, OUT_INDEX)->type == NADIR_I64 ? NADIR_OK : NADIR_ERROR_TYPE;
    }
    if (request->mean.data)
        return set_output(plan, OUT_MEAN, &request->mean, outline->result.type, 1);
    if (extremes_wanted) {
        const enum nadir_type type = nadir_impl_result_type(RESULT_ELEMENT, MAP_VALUE, request);
        TRY(set_output(plan, OUT_MIN, &request->min, type, 1));
        TRY(set_output(plan, OUT_MAX, &request->max, type, 1));
    }
    return NADIR_OK;
}

static void choose_combiner(const struct nadir_reduction *request, const struct outline *outline,
                            const struct operation *operation, struct plan *plan) {
    const struct output *out = output_of(plan, OUT_VALUE);
    const int type = plan->in[IN_X].type;
    const bool is_total = operation->result == RESULT_TOTAL;
    plan->combiner = (uint8_t)(plan->integer ? operation->for_integers : operation->for_reals);
    plan->single = is_total && plan->combiner == SUM_REAL && type_is_float(type) &&
                   type != NADIR_F64 && plan->narrow_result;
    plan->wraps = is_total && plan->integer && out->whole && out->type != NADIR_BOOL &&
                  !type_is_float(outline->result.type) && !(request->flags & NADIR_SATURATE);
    plan->unit = unit_of(plan, operation->scaling == COMPOUND);
    /* A product of doubles near 1 loses their logarithms' last digits. */
    if (plan->finish == FINISH_LOG_ENERGY && type == NADIR_F64) {
        plan->map = MAP_LOG_ENERGY;
        plan->combiner = SUM_REAL;
        plan->finish = FINISH_TOTAL;
    }
    if (plan->combiner == PRODUCT && (plan->unit.value != 1 || plan->unit.exponent))
        plan->out[0].whole = false;
}

static bool is_whole_init(const struct plan *plan, exact init) {
    const exact least = plan->signed_total ? (exact)INT64_MIN : 0;
    const exact most = plan->signed_total ? (exact)INT64_MAX : (exact)UINT64_MAX;
    return init >= least && init <= most && init == floorl(init);
}

/* Scaled to the elements' units and back, it would be rounded twice. So the scaled one serves only
 * to compare, and the output gets these bits. */
static void set_init_of_extreme(const struct nadir_reduction *request, double init,
                                struct plan *plan) {
    const struct output *out = output_of(plan, OUT_VALUE);
    const double scale = request->value.quantisation.scale;
    plan->whole_init =
        real_bits(out->type, scale != 0 ? init / scale : init, plan->rounding, out->zero_point);
    if (init != 0 && scaled_value(plan->real_init) == 0)
        plan->real_init = unscaled(copysign(DBL_MIN, init));
}

static enum nadir_status set_init(const struct nadir_reduction *request,
                                  const struct outline *outline, const struct operation *operation,
                                  struct plan *plan) {
    const exact init = scalar_value(request->init);
    if (plan->stops) {
        plan->whole_init = (init != 0) == (plan->finish == FINISH_ANY);
        return NADIR_OK;
    }
    const bool plain_integers = plan->integer && outline->result.type != NADIR_F32;
    const bool exactly = plan->combiner == SUM_INT || plan->combiner == EXTREME ||
                         (plan->combiner == PRODUCT && output_of(plan, OUT_VALUE)->whole);
    if (plan->combiner == MATCHES ||
        (plain_integers && exactly && plan->finish <= FINISH_MEAN &&
         (operation->result != RESULT_REAL || is_whole_init(plan, init)))) {
        if (!is_whole_init(plan, init))
            return NADIR_ERROR_INIT;
        plan->init_kind = WHOLE_INIT;
        plan->whole_init = integer_word(init);
        return NADIR_OK;
    }
    if (plan->combiner == PRODUCT) /* a fraction makes it one of reals */
        plan->out[0].whole = false;
    const double real = plan->combiner == LOG_SUM && plan->map == MAP_ABS
                            ? (double)powl(init, 1 / (exact)request->p)
                            : (double)init;
    const int factors = plan->finish == FINISH_ROOT ? 2 : factors_of(operation->scaling);
    plan->init_kind = REAL_INIT;
    plan->real_init = scaled_divide(unscaled(real), unit_of(plan, factors));
    if (plan->combiner == EXTREME && plan->integer)
        set_init_of_extreme(request, real, plan);
    return NADIR_OK;
}

/* Three norms have operations of their own, which are faster and more exact. */
static const struct operation *simplest_form(const struct nadir_reduction *request) {
    return nadir_impl_operation(request->op != NADIR_NORM_P ? request->op
                                : request->p == 1           ? NADIR_NORM1
                                : request->p == 2           ? NADIR_NORM2
                                : isinf(request->p)         ? NADIR_NORM_MAX
                                                            : NADIR_NORM_P);
}

enum nadir_status nadir_impl_plan_arithmetic(const struct nadir_reduction *request,
                                             const struct outline *outline, struct plan *plan) {
    const struct operation *operation = simplest_form(request);
    TRY(check_parameters(request));
    if (!is_scalar(request->init) || (request->init.type && operation->traits & REFUSES_INIT) ||
        (request->init.type && request->op == NADIR_NORM_P &&
         (isinf(request->p) || scalar_value(request->init) < 0)))
        return NADIR_ERROR_INIT;
    *plan = (struct plan){
        .map = (uint8_t)operation->map,
        .finish = (uint8_t)operation->finish,
        .rounding = (uint8_t)request->rounding,
        .descending = operation->traits & DESCENDING,
        .indexed = operation->traits & INDEXED,
        .stops = operation->traits & STOPS,
        .floor_zero = operation->traits & FLOOR_ZERO && !request->init.type,
        .skip_nan = request->flags & NADIR_SKIP_NAN && type_is_float(request->x.type),
        .offsets = request->offsets,
        .parameter = request->op == NADIR_NORM_P ? request->p : request->ddof,
    };
    if (operation->traits & NEEDS_ELEMENTS && !request->init.type && !outline->count &&
        !outline->in_pieces)
        return NADIR_ERROR_EMPTY;
    TRY(set_inputs(request, outline, operation, plan));
    TRY(set_outputs(request, outline, operation, plan));
    choose_combiner(request, outline, operation, plan);
    if (plan->combiner == MATCHES)
        nadir_impl_plan_comparisons(request, operation->traits, plan);
    return request->init.type ? set_init(request, outline, operation, plan) : NADIR_OK;
}
