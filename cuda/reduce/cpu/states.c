/* From a step's planes to states, and from two rows of states to one. */
#include "../rescue.h"
#include "program.h"

/* A step's planes, and where its states go. */
struct harvest {
    const struct program *program;
    struct scratch *scratch;
    const struct step *step;
    struct states states;
    int count;
};

static int elements_in(const struct step *step, ptrdiff_t entry) {
    return step->offsets ? (int)(step->offsets[entry + 1] - step->offsets[entry]) : step->count;
}

INLINE vector elements_from(const struct harvest *harvest, ptrdiff_t at) {
    const int64_t *offsets = harvest->step->offsets;
    if (!offsets)
        return splat(8, (uint64_t)harvest->step->count);
    const int count = (int)smaller(harvest->count - at, LANES64);
    return load_part(8, (const char *)(offsets + at + 1), count) -
           load_part(8, (const char *)(offsets + at), count);
}

static void fill_words(const struct harvest *harvest, int first, int end, uint64_t value) {
    for (int word = first; word < end; word++)
        EACH_VECTOR (at, harvest->count)
            store(word_row(harvest->states, word) + at, splat(8, value));
}

static void take_plane(const struct harvest *harvest, int plane, int type, int word_type,
                       int word) {
    convert_numbers(type, harvest->scratch->planes[plane], harvest->count, word_type,
                    word_row(harvest->states, word));
}

static void take_skipped(const struct harvest *harvest, int word) {
    const struct program *program = harvest->program;
    if (program->nan_plane)
        take_plane(harvest, program->nan_plane, tally_type(program->lane_type), NADIR_I64, word);
    else
        fill_words(harvest, word, word + 1, 0);
}

/* Fills three words. */
static void take_exact_sum(const struct harvest *harvest, const struct pass *pass, int word) {
    const uint64_t zero_point = (uint64_t)harvest->program->zero_point;
    const uint64_t *second = (const uint64_t *)harvest->scratch->planes[pass->plane + 1];
    uint64_t *rows[] = {word_row(harvest->states, word), word_row(harvest->states, word + 1),
                        word_row(harvest->states, word + 2)};
    for (int plane = 0; plane < (pass->total_planes == 3 ? 3 : 1); plane++)
        take_plane(harvest, pass->plane + plane, pass->total_type, NADIR_I64, word + plane);
    EACH_VECTOR (at, pass->total_planes < 3 ? harvest->count : 0) {
        vector low = load(rows[0] + at);
        if (zero_point)
            low -= multiply_words(NADIR_I32, elements_from(harvest, at), splat(8, zero_point));
        vector high = below(NADIR_I64, low, (vector){0});
        if (pass->total_planes == 2) {
            vector upper = load(second + at);
            upper -= pass->of_fold.flip ? elements_from(harvest, at) << 31 : (vector){0};
            high = (vector)((vi64)(upper + ((low - (upper << 32)) >> 32)) >> 32);
        }
        store(rows[0] + at, low);
        store(rows[1] + at, high);
        store(rows[2] + at, below(NADIR_I64, high, (vector){0}));
    }
}

/* Fills two words, and may use the third. */
static void take_real_sum(const struct harvest *harvest, const struct pass *pass, int plane,
                          int word) {
    if (pass->total_planes == 1) {
        take_plane(harvest, pass->plane + plane, pass->total_type, NADIR_F64, word);
    } else {
        take_exact_sum(harvest, pass, word);
        uint64_t *low = word_row(harvest->states, word);
        EACH_VECTOR (at, harvest->count)
            store(low + at, (vector)double_word_value(load(low + at),
                                                      load(low + harvest->states.pitch + at)));
    }
    fill_words(harvest, word + 1, word + 2, 0);
}

static void take_elements(const struct harvest *harvest, const struct pass *pass, int word) {
    const int zero_point = harvest->program->zero_point;
    uint64_t *row = word_row(harvest->states, word);
    take_plane(harvest, pass->plane, pass->total_type,
               type_is_float(pass->total_type) ? NADIR_F64 : NADIR_I64, word);
    EACH_VECTOR (at, zero_point ? harvest->count : 0)
        store(row + at, load(row + at) - (uint64_t)zero_point);
}

/* Makes indices of the places in a word. None becomes NO_INDEX. */
static void index_places(const struct harvest *harvest, int word) {
    const struct step *step = harvest->step;
    uint64_t *row = word_row(harvest->states, word);
    const int shift = __builtin_ctz((unsigned)step->stride);
    for (int copy = 0; copy < step->copies; copy++, row += step->results) {
        const uint64_t first = (uint64_t)(step->first + (int64_t)copy * step->copy_stride);
        for (int i = 0; i < step->results; i++)
            row[i] = row[i] ? ((row[i] - 1) << shift) + first : NO_INDEX;
    }
}

static void take_extremes(const struct harvest *harvest) {
    const struct plan *plan = harvest->program->plan;
    const struct pass *pass = harvest->program->passes;
    uint64_t *indices = word_row(harvest->states, 1);
    take_elements(harvest, pass, 0);
    if (plan->indexed) {
        take_plane(harvest, 1, tally_type(pass->total_type), NADIR_I64, 1);
        index_places(harvest, 1);
    }
    EACH_VECTOR (at, plan->indexed && !plan->skip_nan ? 0 : harvest->count) {
        const vector value = load(harvest->states.words + at);
        vector none = equal(NADIR_I64, elements_from(harvest, at), (vector){0});
        none |= plan->skip_nan ? unordered(NADIR_F64, value, value) : none;
        store(indices + at, plan->indexed ? load(indices + at) | none : none);
    }
}

static void take_span(const struct harvest *harvest) {
    const struct program *program = harvest->program;
    const struct state nothing = identity(program->plan, program->combiner);
    for (int word = LEAST_WORD; word <= GREATEST_WORD; word++) {
        uint64_t *row = word_row(harvest->states, word);
        take_elements(harvest, &program->passes[program->pass_count - 2 + word - LEAST_WORD], word);
        EACH_VECTOR (at, program->plan->skip_nan ? harvest->count : 0) {
            const vector value = load(row + at);
            store(row + at,
                  choose(unordered(NADIR_F64, value, value), splat(8, nothing.word[word]), value));
        }
    }
}

static void take_matches(const struct harvest *harvest) {
    const struct plan *plan = harvest->program->plan;
    uint64_t *marks = harvest->states.words;
    take_plane(harvest, 0, harvest->program->passes->total_type, NADIR_I64, 0);
    take_skipped(harvest, 1);
    if (!plan->indexed)
        return;
    index_places(harvest, 0);
    const uint64_t last = 0 - (uint64_t)plan->descending;
    EACH_VECTOR (at, harvest->count) { /* as match_mark does */
        const vector index = load(marks + at);
        store(marks + at, choose(splat(8, last), index + 1, INT64_MAX - index) &
                              ~below(NADIR_I64, index, (vector){0}));
    }
}

static void take_product(const struct harvest *harvest) {
    const struct program *program = harvest->program;
    const bool has_wrapped = program->passes->plane == WRAPPED_WORD;
    if (has_wrapped)
        take_plane(harvest, WRAPPED_WORD, NADIR_I64, NADIR_I64, WRAPPED_WORD);
    else
        fill_words(harvest, WRAPPED_WORD, WRAPPED_WORD + 1, 1);
    if (has_wrapped && program->pass_count == 1) {
        fill_words(harvest, 0, 1, f64_bits(1));
        fill_words(harvest, 1, 2, 0);
        return;
    }
    take_plane(harvest, 0, NADIR_F64, NADIR_F64, 0);
    take_plane(harvest, 1, NADIR_I64, NADIR_I64, 1);
}

static void take_moments(const struct harvest *harvest) {
    const struct program *program = harvest->program;
    const struct pass *last = &program->passes[1];
    const struct states states = harvest->states;
    take_real_sum(harvest, last, -last->plane, OFFSET_WORD);
    take_real_sum(harvest, last, 1 - last->plane, DEVIATIONS_WORD);
    EACH_VECTOR (at, harvest->count) {
        const vf64 count = program->plan->skip_nan
                               ? (vf64)load((const double *)harvest->scratch->planes[2] + at)
                               : lower_part(elements_from(harvest, at));
        const vf64 sum = (vf64)load(word_row(states, OFFSET_WORD) + at);
        const vf64 squares = (vf64)load(word_row(states, DEVIATIONS_WORD) + at);
        const vf64 divisor = WHERE(count > 0.0, count, vf64_splat(1));
        const vf64 offset = sum / divisor;
        /* Much cancels only if the gaps are few multiples of a last place, and then these products
         * are exact. A power of two keeps them in range. */
        const vf64 unit = (vf64)((UINT64_C(2045) << 52) - ((vector)divisor & f64_bits(INFINITY)));
        const vf64 weight = divisor * unit;
        const vf64 deviations = (squares * weight - sum * unit * sum) / weight;
        store(word_row(states, COUNT_WORD) + at, (vector)(count + 0x1p52) ^ f64_bits(0x1p52));
        store(word_row(states, ORIGIN_WORD) + at,
              program->surveys ? load(harvest->scratch->centres + at) : (vector){0});
        store(word_row(states, OFFSET_WORD) + at, (vector)offset);
        store(word_row(states, DEVIATIONS_WORD) + at,
              (vector)deviations & ~(vector)((deviations < 0.0) & (deviations > -INFINITY)));
    }
}

static void take_under_maximum(const struct harvest *harvest) {
    const double *below_top = (const double *)harvest->scratch->planes[0];
    const double *at_top = (const double *)harvest->scratch->planes[1];
    EACH_VECTOR (at, harvest->count) {
        store(word_row(harvest->states, 0) + at, load(harvest->scratch->centres + at));
        store(word_row(harvest->states, 1) + at,
              (vector)((vf64)load(below_top + at) + ((vf64)load(at_top + at) - 1.0)));
    }
}

static void take_sums(const struct harvest *harvest) {
    const struct program *program = harvest->program;
    const int sums = program->plan->map == MAP_COSINE ? 3 : 2;
    for (int sum = 0; sum < sums; sum++)
        take_real_sum(harvest, &program->passes[program->pass_count > 1 ? sum : 0],
                      program->pass_count > 1 ? 0 : sum, 2 * sum);
    /* Jaccard's sum of the lesser matters only beside an infinite distance, which is rescued. */
    fill_words(harvest, 2 * sums, STATE_WORDS, 0);
}

static void take_planes(const struct harvest *harvest) {
    const int combiner = harvest->program->combiner;
    const struct pass *pass = harvest->program->passes;
    switch (combiner) {
    case SUM_INT:
    case SPAN_INT:
        take_exact_sum(harvest, pass, 0);
        break;
    case SUM_REAL:
    case SUM_F32:
    case SPAN_REAL:
        take_real_sum(harvest, pass, 0, 0);
        take_skipped(harvest, SKIPPED_WORD);
        break;
    case SUMS:
        take_sums(harvest);
        break;
    case PRODUCT:
        take_product(harvest);
        break;
    case EXTREME:
        take_extremes(harvest);
        break;
    case MATCHES:
        take_matches(harvest);
        break;
    case MOMENTS:
        take_moments(harvest);
        break;
    default:
        take_under_maximum(harvest);
    }
    if (combiner == SPAN_INT || combiner == SPAN_REAL)
        take_span(harvest);
}

static bool needs_rescue(const struct program *program, struct state state, bool range_errors) {
    const struct plan *plan = program->plan;
    const double first = real_word(state, 0);
    if (!range_errors)
        return !is_finite(first) && !is_nan(first);
    switch (program->combiner) {
    case PRODUCT:
        return true;
    case MOMENTS:
        return is_doubtful(real_word(state, DEVIATIONS_WORD), true, false);
    case SUMS:
        return is_doubtful(first, plan->map == MAP_COSINE, false) ||
               is_doubtful(real_word(state, 2), plan->map == MAP_COSINE, false) ||
               (plan->map == MAP_COSINE && is_doubtful(real_word(state, 4), true, false));
    default:
        return is_doubtful(first, map_multiplies(plan->map), plan->single);
    }
}

static bool has_infinity(const uint64_t *reals, int count) {
    uint64_t found = 0;
    for (int i = 0; i < count; i++)
        found |= fabs(as_f64(reals[i])) == INFINITY;
    return found;
}

static void rescue_states(const struct harvest *harvest, const struct tile *tile,
                          bool range_errors) {
    const struct program *program = harvest->program;
    const struct step *step = harvest->step;
    for (int entry = 0; entry < harvest->count; entry++) {
        if (!needs_rescue(program, state_at(program->combiner, harvest->states, entry),
                          range_errors))
            continue;
        const struct place place = place_in_tile(program, tile, entry % step->results);
        set_state(program->combiner, harvest->states, entry,
                  rescue(program->plan, program->task->axes, program->combiner, &place,
                         step->first + (int64_t)(entry / step->results) * step->copy_stride,
                         step->stride, elements_in(step, entry)));
    }
}

INLINE void merge_each(const struct plan *plan, int combiner, struct states into,
                       struct states from, int count) {
    for (int entry = 0; entry < count; entry++)
        set_state(combiner, into, entry,
                  merge(plan, combiner, state_at(combiner, into, entry),
                        state_at(combiner, from, entry)));
}

/* Column sums join often, so this adds them as plain doubles if none has or needs an exponent. */
static bool add_plain_sums(struct states into, struct states from, int count) {
    uint64_t trouble = 0;
    for (int i = 0; i < count; i++)
        trouble |=
            word_row(into, 1)[i] | word_row(from, 1)[i] |
            ((fabs(as_f64(into.words[i])) >= 0x1p1022) | (fabs(as_f64(from.words[i])) >= 0x1p1022));
    if (trouble)
        return false;
    uint64_t *restrict sums = into.words;
    uint64_t *restrict skipped = word_row(into, SKIPPED_WORD);
    for (int i = 0; i < count; i++) {
        sums[i] = f64_bits(as_f64(sums[i]) + as_f64(from.words[i]));
        skipped[i] += word_row(from, SKIPPED_WORD)[i];
    }
    return true;
}

void merge_states(const struct program *program, struct states into, struct states from,
                  int count) {
    const struct plan *plan = program->plan;
    const bool sums = program->combiner == SUM_REAL || program->combiner == SPAN_REAL;
    if (sums && count >= LANES64 && add_plain_sums(into, from, count)) {
        for (int entry = 0; program->combiner == SPAN_REAL && entry < count; entry++)
            set_state(SPAN_REAL, into, entry,
                      widen_span(plan, false, state_at(SPAN_REAL, into, entry),
                                 state_at(SPAN_REAL, from, entry)));
        return;
    }
    switch ((enum combiner)program->combiner) {
#define MERGE_EACH(combiner, words)                    \
    case combiner:                                     \
        merge_each(plan, combiner, into, from, count); \
        break;
        EACH_COMBINER(MERGE_EACH)
    }
}

/* Leaves join as the tree has them. Copies of columns, a power of two, are halved. */
static void join_copies(const struct program *program, const struct step *step,
                        struct states copies) {
    for (int half = step->copies / 2; program->across && half > 0; half /= 2)
        merge_states(program, copies, states_from(copies, (ptrdiff_t)half * step->results),
                     half * step->results);
    for (int distance = 1; !program->across && distance < step->copies; distance *= 2)
        for (int leaf = 0; leaf + distance < step->copies; leaf += 2 * distance)
            merge_states(program, states_from(copies, leaf), states_from(copies, leaf + distance),
                         1);
}

void collect_states(const struct program *program, struct scratch *scratch, const struct tile *tile,
                    const struct step *step, bool range_errors, struct states states) {
    const int count = step->results * step->copies;
    const struct harvest harvest = {program, scratch, step,
                                    step->copies > 1 ? states_at(scratch->copies, count) : states,
                                    count};
    take_planes(&harvest);
    if (range_errors || (program->may_leave_range && program->plan->map == MAP_JACCARD &&
                         has_infinity(harvest.states.words, count)))
        rescue_states(&harvest, tile, range_errors);
    if (step->copies == 1)
        return;
    join_copies(program, step, harvest.states);
    for (int word = 0; word < state_words(program->combiner); word++)
        for (int i = 0; i < step->results; i++)
            word_row(states, word)[i] = word_row(harvest.states, word)[i];
}
