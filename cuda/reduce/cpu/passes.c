/* Chooses the type that a task's elements are loaded as, and the passes over them. */
#include "program.h"

static int stored_type(const struct program *program) { return program->plan->in[IN_X].type; }

/* With `keeps_bytes`, bytes stay as they are stored, and it is for the fold to centre them. */
static void load_lanes(struct program *program, int type, bool keeps_bytes) {
    program->lane_type = type;
    for (int input = 0; input < 2; input++) {
        const int stored = program->plan->in[input].type;
        const bool kept = keeps_bytes && stored != NADIR_BOOL;
        program->convert[input] = kept ? NULL : conversions[type][stored];
    }
}

static void load_as_stored(struct program *program) {
    const int type = stored_type(program);
    load_lanes(program, type == NADIR_BOOL ? NADIR_U8 : type, true);
    program->zero_point = program->plan->in[IN_X].zero_point;
}

/* As the narrowest integers that hold the elements of both inputs, or keep their distances. */
static void load_integers(struct program *program) {
    const struct input *in = program->plan->in;
    const bool of_gaps = program->plan->map == MAP_DISTANCE || program->plan->map == MAP_DIFFERS;
    if (in[IN_X].type != in[IN_Y].type || in[IN_X].zero_point != in[IN_Y].zero_point ||
        (in[IN_X].zero_point && !of_gaps))
        load_lanes(program, NADIR_I16, false);
    else
        load_as_stored(program);
    program->zero_point = 0;
}

/* As floats if those hold the elements and are `enough`, and otherwise as doubles. */
static void load_reals(struct program *program, bool enough) {
    const int type = stored_type(program);
    const bool fits = type == NADIR_F32 || (type_bytes(type) <= 2 && !program->plan->dequantises);
    load_lanes(program, fits && enough ? NADIR_F32 : NADIR_F64, false);
}

/* The type by which kernels that ignore the sign are listed. */
static int signless(int type) { return type_is_float(type) ? type : signed_type(type_bytes(type)); }

/* What makes the order of `type` that of signed integers. */
static uint64_t order_flip(int type) {
    return signless(type) == type ? 0 : sign_bit(type_bytes(type));
}

static struct pass *add_pass(struct program *program, struct fold fold, int plane) {
    struct pass *pass = &program->passes[program->pass_count++];
    *pass = (struct pass){
        .fold = program->across ? fold.across : fold.along,
        .plane = (uint8_t)plane,
        .total_type = fold.total_type,
        .term_bytes = (uint8_t)type_bytes(program->lane_type),
        .total_planes = 1,
    };
    return pass;
}

static struct pass *after_map(const struct program *program, enum block_map map,
                              struct pass *pass) {
    pass->map = block_maps[map][signless(program->lane_type)];
    pass->of_map.flip = order_flip(program->lane_type);
    pass->of_map.skips_nan = program->plan->skip_nan;
    pass->maps_both = map == TO_CLEAN_PAIRS;
    return pass;
}

static struct pass *as_doubles(int type, struct pass *pass) {
    pass->convert = conversions[NADIR_F64][type];
    pass->term_bytes = 8;
    return pass;
}

static struct pass *skipping_nan(const struct program *program, double fill, struct pass *pass) {
    if (!program->plan->skip_nan)
        return pass;
    pass->of_map.fill = splat_real(program->lane_type, fill)[0];
    return after_map(program, program->input_count == 2 ? TO_CLEAN_PAIRS : TO_CLEAN, pass);
}

static void set_real_interval(int type, struct constants *constants, double low, double high) {
    constants->low = splat_real(type, low)[0];
    constants->high = splat_real(type, high)[0];
}

static void count_nans(struct program *program, int plane) {
    if (!program->plan->skip_nan || program->plan->finish != FINISH_MEAN)
        return;
    struct pass *pass = add_pass(program, match_folds[COUNT_MATCHES][program->lane_type], plane);
    set_real_interval(program->lane_type, &pass->of_fold, -INFINITY, INFINITY);
    pass->of_fold.outside = true;
    if (program->input_count == 2)
        after_map(program, TO_UNORDERED, pass);
    program->nan_plane = plane;
}

/* The type that a result with exp or log must be accurate for. */
static int accuracy_of(const struct program *program) {
    return program->plan->narrow_result && stored_type(program) != NADIR_F64 ? NADIR_F32
                                                                             : NADIR_F64;
}

static struct pass *add_real_sum(struct program *program, int map, int type) {
    if (map_takes_log(map))
        return add_pass(program, real_sums[map][accuracy_of(program)], 0);
    const bool native = type == NADIR_F64 || program->plan->single;
    const struct fold fold =
        native ? (struct fold){tree_sums[map][type], native_sums[map][type], (uint8_t)type}
               : real_sums[map][type];
    program->run = native ? (program->across ? 128 : MOST_IN_TOTAL) : program->run;
    return add_pass(program, fold, 0);
}

/* `type` is that of the terms or factors. Sums that could pass 64 bits are split. */
static struct pass *add_integer_sum(struct program *program, bool of_products, int type,
                                    int plane) {
    const bool splits = !program->plan->wraps && type_bytes(type) == (of_products ? 4 : 8) &&
                        type_bytes(stored_type(program)) >= 4;
    const int term = splits ? (of_products ? SPLIT_SUM_OF_PRODUCTS : SPLIT_SUM_OF_VALUES)
                            : (of_products ? SUM_OF_PRODUCTS : SUM_OF_VALUES);
    struct pass *pass =
        add_pass(program, integer_folds[term][type_bytes(type) == 8 ? NADIR_I64 : type], plane);
    pass->total_planes = 1 + splits;
    pass->of_fold.flip = splits && type_is_signed(type) ? SIGN_BIT : 0;
    return pass;
}

static int sizes_type(const struct program *program) {
    return unsigned_type(type_bytes(program->lane_type));
}

static bool has_bytes(const struct program *program) {
    return program->plan->integer && type_bytes(stored_type(program)) == 1;
}

static void add_byte_products(struct program *program, enum pass_inputs inputs, int plane) {
    struct pass *pass = add_integer_sum(program, true, signless(program->lane_type), plane);
    const struct input *x = &program->plan->in[inputs == Y_TWICE ? IN_Y : IN_X];
    const struct input *y = &program->plan->in[inputs == X_TWICE ? IN_X : IN_Y];
    pass->inputs = (uint8_t)inputs;
    pass->of_fold = (struct constants){.flip = x->type == NADIR_I8 ? 0x80 : 0,
                                       .y_flip = y->type == NADIR_I8 ? 0x80 : 0,
                                       .zero_point = {x->zero_point, y->zero_point}};
}

static void choose_real_sum(struct program *program) {
    const struct plan *plan = program->plan;
    /* A total that is asked for as a double follows the tree, in doubles. */
    load_reals(program,
               (plan->narrow_result || plan->finish != FINISH_TOTAL) && !map_takes_log(plan->map));
    struct pass *pass = add_real_sum(program, plan->map, program->lane_type);
    const struct axis *columns = kept_axes(program);
    if (program->across && plan->map == MAP_PRODUCT && !plan->skip_nan && !plan->dequantises &&
        columns->stride[IN_Y] == 0 && columns->extent > 1) {
        pass->fold = native_sums[TERM_SCALED_ROW][program->lane_type];
        program->y_is_fixed = true;
    }
    const struct axis *row = program->task->axes;
    if (!program->across && plan->combiner == SUM_REAL && stored_type(program) == NADIR_F64 &&
        !plan->skip_nan && plan->reduced_rank == 1 && plan->map <= MAP_PRODUCT &&
        strided_tree_sums[plan->map] && row->stride[IN_X] == 16 &&
        (program->input_count == 1 || row->stride[IN_Y] == row->stride[IN_X]) &&
        plan->count >= LEAF && !plan->offsets) {
        pass->fold = strided_tree_sums[plan->map];
        program->reads_strided = true;
    }
    skipping_nan(program, plan->map == MAP_LOG_ENERGY, pass);
    count_nans(program, 1);
}

static void choose_integer_products(struct program *program) {
    const struct plan *plan = program->plan;
    const int type = stored_type(program);
    const bool of_gaps = plan->map == MAP_SQUARED_DISTANCE;
    if (type_bytes(type) == 1 && !of_gaps) {
        load_lanes(program, program->across ? NADIR_I16 : NADIR_U8, !program->across);
        add_byte_products(program, X_AND_Y, 0);
    } else if (type_bytes(type) <= 2) {
        load_lanes(program, signed_type(2 * type_bytes(type)), false);
        struct pass *pass = add_integer_sum(program, true, program->lane_type, 0);
        if (of_gaps)
            after_map(program, TO_DISTANCES, pass);
        program->run = MOST_IN_TOTAL / 4;     /* a gap between bytes can have 9 bits */
    } else if (plan->finish == FINISH_ROOT) { /* which doubles are good enough for */
        program->combiner = SUM_REAL;
        if (of_gaps) {
            load_as_stored(program);
            after_map(
                program, TO_DISTANCES,
                as_doubles(sizes_type(program), add_real_sum(program, MAP_SQUARE, NADIR_F64)));
        } else {
            choose_real_sum(program);
        }
    } else if (type_bytes(type) == 8 && !plan->wraps) {
        load_as_stored(program);
        struct pass *pass = add_pass(program, integer_folds[EXACT_SUM_OF_PRODUCTS][NADIR_I64], 0);
        pass->of_fold.flip = plan->is_signed;
        pass->total_planes = 3;
    } else {
        load_as_stored(program);
        add_integer_sum(program, true, type, 0);
    }
}

static void choose_integer_sum(struct program *program) {
    const int map = program->plan->map;
    if (map_multiplies(map)) {
        choose_integer_products(program);
    } else if (map == MAP_VALUE || (map == MAP_ABS && !program->plan->is_signed)) {
        load_as_stored(program);
        add_integer_sum(program, false, program->lane_type, 0);
    } else {
        load_integers(program);
        after_map(program, map == MAP_ABS ? TO_SIZES : TO_DISTANCES,
                  add_integer_sum(program, false, sizes_type(program), 0));
    }
}

static void choose_sums(struct program *program) {
    const struct plan *plan = program->plan;
    if (plan->integer && plan->map == MAP_JACCARD) {
        load_integers(program);
        after_map(program, TO_DISTANCES, add_integer_sum(program, false, sizes_type(program), 0));
        after_map(program, TO_GREATER, add_integer_sum(program, false, program->lane_type, 2));
    } else if (has_bytes(program)) {
        load_lanes(program, NADIR_I16, false);
        add_byte_products(program, X_AND_Y, 0);
        add_byte_products(program, X_TWICE, 1);
        add_byte_products(program, Y_TWICE, 2);
    } else {
        load_reals(program, true);
        skipping_nan(program, 0, add_pass(program, real_sums[plan->map][program->lane_type], 0));
    }
}

static void choose_product(struct program *program) {
    const struct plan *plan = program->plan;
    if (plan->integer && output_of(plan, OUT_VALUE)->whole && plan->finish == FINISH_TOTAL) {
        load_lanes(program, NADIR_I64, false);
        add_pass(program, integer_folds[WRAPPED_PRODUCT][NADIR_I64], WRAPPED_WORD);
        if (!plan->wraps)
            as_doubles(stored_type(program) == NADIR_U64 ? NADIR_U64 : NADIR_I64,
                       add_pass(program, real_sums[TERM_FACTOR][NADIR_F64], 0));
        return;
    }
    load_reals(program, true);
    skipping_nan(program, 1, add_pass(program, real_sums[TERM_FACTOR][program->lane_type], 0));
}

static struct pass *add_extreme(struct program *program, int type, bool descending, int plane) {
    const struct plan *plan = program->plan;
    const int fold = plan->indexed ? LEAST_AND_PLACE : plan->skip_nan ? LEAST_NUMBER : LEAST;
    struct pass *pass = add_pass(program, extreme_folds[fold][signless(type)], plane);
    const uint64_t reversal = type_is_float(type) ? sign_bit(type_bytes(type)) : UINT64_MAX;
    pass->of_fold.flip = order_flip(type) ^ (descending ? reversal : 0);
    pass->of_fold.skips_nan = plan->skip_nan;
    pass->total_type = (uint8_t)type;
    return pass;
}

static void choose_extreme(struct program *program) {
    const struct plan *plan = program->plan;
    const bool of_sizes = plan->map == MAP_ABS && (!plan->integer || plan->is_signed);
    if (!plan->integer)
        load_reals(program, true);
    else if (of_sizes)
        load_integers(program);
    else
        load_as_stored(program);
    struct pass *pass =
        add_extreme(program, of_sizes && plan->integer ? sizes_type(program) : program->lane_type,
                    plan->descending, 0);
    if (of_sizes)
        after_map(program, TO_SIZES, pass);
}

static void choose_span(struct program *program) {
    if (program->plan->integer)
        choose_integer_sum(program);
    else
        choose_real_sum(program);
    add_extreme(program, program->lane_type, false, LEAST_WORD);
    add_extreme(program, program->lane_type, true, GREATEST_WORD);
}

static struct pass *add_match(struct program *program, bool of_pairs) {
    const int fold = program->plan->stops ? (of_pairs ? FIND_UNEQUAL : FIND_MATCH)
                                          : (of_pairs ? COUNT_UNEQUAL : COUNT_MATCHES);
    return add_pass(program, match_folds[fold][signless(program->lane_type)], 0);
}

static void choose_differences(struct program *program) {
    const struct plan *plan = program->plan;
    if (plan->integer)
        load_integers(program);
    else
        load_reals(program, plan->tolerance << 1 == 0);
    if (plan->tolerance == 0 || (!plan->integer && plan->tolerance << 1 == 0)) {
        skipping_nan(program, 0, add_match(program, true));
    } else {
        struct pass *pass = after_map(program, TO_DISTANCES, add_match(program, false));
        const uint64_t most = UINT64_MAX >> (64 - 8 * type_bytes(program->lane_type));
        pass->of_fold.high = plan->tolerance < most ? plan->tolerance : most;
        pass->of_fold.outside = true;
    }
    count_nans(program, 1);
}

static void choose_matches(struct program *program) {
    const struct plan *plan = program->plan;
    if (plan->integer)
        load_lanes(program, signless(stored_type(program)), false);
    else
        load_reals(program, true);
    struct pass *pass = add_match(program, false);
    struct constants *constants = &pass->of_fold;
    constants->outside = plan->match_outside;
    constants->last = plan->descending;
    program->run = plan->descending && program->across ? 256 : program->run;
    if (plan->integer) {
        constants->low = plan->match_low;
        constants->high = plan->match_high - plan->match_low;
        return;
    }
    const bool single = program->lane_type == NADIR_F32;
    const double low = single ? plan->match_low_f32 : as_f64(plan->match_low);
    const double high = single ? plan->match_high_f32 : as_f64(plan->match_high);
    constants->flip = plan->match_abs ? sign_bit(type_bytes(program->lane_type)) : 0;
    set_real_interval(program->lane_type, constants, low, high);
    if (plan->match_outside && plan->skip_nan) {
        if (low <= high) { /* a NaN becomes an element that does not match */
            skipping_nan(program, high, pass);
        } else { /* no float lies inside */
            set_real_interval(program->lane_type, constants, -INFINITY, INFINITY);
            constants->outside = false;
        }
    }
}

static void choose_moments(struct program *program) {
    const struct plan *plan = program->plan;
    if (has_bytes(program)) { /* exact sums leave nothing to cancel */
        load_lanes(program, NADIR_I16, false);
        add_integer_sum(program, false, NADIR_I16, 0);
        add_byte_products(program, X_AND_Y, 1);
        return;
    }
    if (type_bytes(stored_type(program)) == 8)
        load_as_stored(program);
    else
        load_reals(program, true);
    const struct fold fold =
        real_sums[plan->skip_nan ? TERM_COUNTED_DEVIATIONS : TERM_DEVIATIONS][program->lane_type];
    add_pass(program, fold, SURVEY_PLANE)->of_fold.samples = !plan->skip_nan;
    add_pass(program, fold, 0);
    program->surveys = true;
}

static void choose_under_maximum(struct program *program) {
    const bool of_powers = program->plan->map == MAP_ABS;
    load_reals(program, false);
    struct pass *survey = add_extreme(program, program->lane_type, true, SURVEY_PLANE);
    if (of_powers)
        after_map(program, TO_SIZES, survey);
    add_pass(program, real_sums[of_powers ? TERM_POWER : TERM_EXPONENTIAL][accuracy_of(program)], 0)
        ->of_fold.p = program->plan->parameter;
    program->surveys = true;
}

/* An extreme must be sure to find an element. */
static bool extreme_is_result(const struct program *program, const struct pass *pass, int operand) {
    const struct plan *plan = program->plan;
    const struct output *out = output_of(plan, operand);
    return !plan->offsets && !(plan->floor_zero && plan->skip_nan) &&
           (!out->whole || (out->type == pass->total_type && !program->zero_point));
}

static bool sum_is_result(const struct program *program) {
    const struct plan *plan = program->plan;
    const struct output *out = output_of(plan, OUT_VALUE);
    if (program->combiner == SUM_INT || program->combiner == SPAN_INT)
        return plan->wraps || (!out->whole && program->passes->total_planes == 1);
    /* A mean could underflow on its way to a scale. */
    return !out->whole && !program->nan_plane && (plan->finish == FINISH_TOTAL || !out->rescaled);
}

static bool totals_are_results(const struct program *program) {
    const struct plan *plan = program->plan;
    const struct output *out = output_of(plan, OUT_VALUE);
    if (plan->init_kind || plan->whole_init || plan->indexed || !has_plain_factors(plan))
        return false;
    switch (program->combiner) {
    case SUM_REAL:
    case SUM_F32:
    case SUM_INT:
        return sum_is_result(program);
    case SPAN_REAL:
    case SPAN_INT:
        return sum_is_result(program) && extreme_is_result(program, &program->passes[1], OUT_MIN) &&
               extreme_is_result(program, &program->passes[2], OUT_MAX);
    case PRODUCT:
        return plan->wraps ||
               (plan->finish == FINISH_TOTAL && !plan->integer && !out->whole && !out->rescaled);
    case EXTREME:
        return extreme_is_result(program, program->passes, OUT_VALUE);
    case MATCHES:
        return plan->stops ? out->type == NADIR_BOOL
                           : plan->finish == FINISH_TOTAL && out->type == NADIR_I64;
    default:
        return false;
    }
}

void choose_passes(struct program *program) {
    const struct plan *plan = program->plan;
    program->combiner = plan->combiner;
    program->input_count = 1 + map_is_binary(plan->map);
    program->zero_point = program->pass_count = program->nan_plane = 0;
    program->surveys = program->reads_strided = program->y_is_fixed = false;
    program->run = MOST_IN_TOTAL;
    switch (plan->combiner) {
    case SUM_INT:
        choose_integer_sum(program);
        break;
    case SUM_REAL:
    case SUM_F32:
        choose_real_sum(program);
        break;
    case SUMS:
        choose_sums(program);
        break;
    case PRODUCT:
        choose_product(program);
        break;
    case EXTREME:
        choose_extreme(program);
        break;
    case MATCHES:
        (plan->map == MAP_DIFFERS ? choose_differences : choose_matches)(program);
        break;
    case SPAN_INT:
    case SPAN_REAL:
        choose_span(program);
        break;
    case MOMENTS:
        choose_moments(program);
        break;
    default:
        choose_under_maximum(program);
    }
    const int combiner = program->combiner;
    program->any_order =
        combiner == SUM_INT || combiner == SPAN_INT || combiner == EXTREME || combiner == MATCHES;
    program->may_leave_range = !plan->integer && !program->any_order && combiner != LOG_SUM;
    /* Running totals of doubles stay short where the result may want all their digits. */
    const struct pass *last = &program->passes[program->surveys];
    if (last->total_type == NADIR_F64 && !program->any_order && !plan->narrow_result &&
        !program->reads_strided &&
        !(plan->map <= MAP_SQUARED_DISTANCE && last->fold == tree_sums[plan->map][NADIR_F64]))
        program->run = (int)smaller(program->run, program->across ? 1024 : 2048);
    program->stores_totals = totals_are_results(program);
}
