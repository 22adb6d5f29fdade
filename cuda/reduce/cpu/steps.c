/* Runs a program's passes over the blocks of one step. */
#include "program.h"

/* Rows of elements where they are stored. */
struct patch {
    struct place start;
    const struct axis *row_axis, *element_axis;
    int64_t row_steps; /* along row_axis, from one row to the next */
    int rows, length;
};

static void apply_scales(const struct input *in, int64_t channel, int64_t channel_step, int count,
                         double *restrict values) {
    const int32_t *zero_points = in->zero_points;
    if (channel_step == 0) {
        const double zero_point = zero_points ? zero_points[channel] : 0;
        const double scale = in->scales ? in->scales[channel] : in->scale;
        for (int i = 0; i < count; i++)
            values[i] = (values[i] - zero_point) * scale;
        return;
    }
    for (int i = 0; zero_points && i < count; i++)
        values[i] -= zero_points[channel + i * channel_step];
    for (int i = 0; i < count; i++)
        values[i] *= in->scales[channel + i * channel_step];
}

/* Gives a patch of one input as lanes, and their pitch. They are packed at `buffer`, unless they
 * can be read in place, or all rows are one, and `packs` does not forbid that. */
static const char *load_input(const struct program *program, struct scratch *scratch,
                              const struct patch *patch, int input, bool packs, char *buffer,
                              ptrdiff_t *pitch) {
    const struct input *in = &program->plan->in[input];
    const int width = type_bytes(in->type);
    const char *from = in->data + patch->start.offset[input];
    const ptrdiff_t stride = patch->element_axis->stride[input];
    const int64_t channel_pitch = patch->row_axis->stride[X_CHANNEL + input] * patch->row_steps;
    const int length = input == IN_Y && program->y_is_fixed ? 1 : patch->length;
    const bool strided = stride != width && length > 1 && !program->reads_strided;
    convert_kernel *convert = program->convert[input];
    ptrdiff_t from_pitch = *pitch = patch->row_axis->stride[input] * patch->row_steps;
    if (!strided && !convert && !packs)
        return from;

    const bool alike = !packs && from_pitch == 0 && channel_pitch == 0;
    const int rows = alike ? 1 : patch->rows;
    *pitch = alike ? 0 : (ptrdiff_t)length * type_bytes(program->lane_type);
    bool as_one = from_pitch == length * stride && length > 1;
    if (strided || !convert) {
        char *to = convert ? scratch->gathered : buffer;
        gathers[width](from, from_pitch, length > 1 ? stride : width, as_one ? 1 : rows,
                       as_one ? rows * length : length, to);
        from = to;
        as_one = true;
    }
    if (convert)
        convert(from, from_pitch, as_one ? 1 : rows, as_one ? rows * length : length,
                in->zero_point, buffer);
    const int64_t channel_step = patch->element_axis->stride[X_CHANNEL + input];
    const bool one_scale = !channel_pitch && !channel_step;
    for (int row = 0; program->plan->dequantises && row < (one_scale ? 1 : rows); row++)
        apply_scales(in, patch->start.offset[X_CHANNEL + input] + row * channel_pitch, channel_step,
                     one_scale ? rows * length : length,
                     (double *)buffer + (ptrdiff_t)row * length);
    return buffer;
}

static struct block load_block(const struct program *program, struct scratch *scratch,
                               const struct patch *patch) {
    enum { SHORT_ROW_BYTES = 2048 };
    struct block block = {.rows = patch->rows, .length = patch->length};
    block.x =
        load_input(program, scratch, patch, IN_X, false, scratch->loaded[IN_X], &block.x_pitch);
    block.y = block.x;
    block.y_pitch = block.x_pitch;
    if (program->input_count == 2)
        block.y =
            load_input(program, scratch, patch, IN_Y, false, scratch->loaded[IN_Y], &block.y_pitch);
    block.fetches_x = program->comes_from_memory && program->streams &&
                      block.x_pitch <= SHORT_ROW_BYTES &&
                      block.x_pitch == (ptrdiff_t)block.length * type_bytes(program->lane_type);
    block.fetches_y = program->input_count == 2 && block.y_pitch == block.x_pitch;
    return block;
}

/* Packs elements of one result that has several reduced axes, from element `at` of the buffers on.
 */
static void pack_pieces(const struct program *program, struct scratch *scratch,
                        const struct place *place, int64_t first, int count, ptrdiff_t at) {
    const struct axis *axes = program->task->axes;
    while (count > 0) {
        int64_t row = first;
        const int64_t column = take_digit(&row, axes[0].extent);
        const int64_t rows_left = axes[1].extent - take_digit(&row, axes[1].extent);
        struct patch patch = {
            locate_element(program->plan, axes, *place, first), axes + 1, axes, 1, 1,
            (int)smaller(count, axes[0].extent - column)};
        if (patch.length == axes[0].extent)
            patch.rows = (int)smaller(count / patch.length, rows_left);
        ptrdiff_t pitch;
        for (int input = 0; input < program->input_count; input++)
            load_input(program, scratch, &patch, input, true,
                       scratch->loaded[input] + at * type_bytes(program->lane_type), &pitch);
        const int done = patch.rows * patch.length;
        first += done, count -= done, at += done;
    }
}

static bool run_pass(const struct program *program, struct scratch *scratch,
                     const struct pass *pass, struct block block, int first) {
    if (pass->inputs == X_TWICE)
        block.y = block.x, block.y_pitch = block.x_pitch;
    else if (pass->inputs == Y_TWICE)
        block.x = block.y, block.x_pitch = block.y_pitch;
    if (pass->map || pass->convert) {
        struct block terms = block;
        ptrdiff_t pitch = (ptrdiff_t)block.length * type_bytes(program->lane_type);
        if (block.offsets || (block.x_pitch == pitch && block.y_pitch == pitch)) {
            terms.length = block.offsets ? block.length : block.rows * block.length;
            terms.rows = 1;
        }
        if (pass->map) {
            pass->map(&terms, &pass->of_map, scratch->mapped[0], scratch->mapped[1]);
            terms.x = scratch->mapped[0];
            terms.x_pitch = pitch;
        }
        if (pass->convert)
            pass->convert(terms.x, terms.x_pitch, terms.rows, terms.length, 0, scratch->mapped[1]);
        block.x = scratch->mapped[pass->convert != NULL];
        block.y = pass->maps_both ? scratch->mapped[1] : block.x;
        block.x_pitch = block.y_pitch = (ptrdiff_t)block.length * pass->term_bytes;
    }
    block.centres = scratch->centres + first;
    return pass->fold(&block, &pass->of_fold, scratch->planes[pass->plane], first);
}

/* True if the block has decided its totals. */
static bool run_passes(const struct program *program, struct scratch *scratch,
                       const struct block *block, int first) {
    bool decided = false;
    for (int pass = program->surveys; pass < program->pass_count; pass++)
        decided = run_pass(program, scratch, &program->passes[pass], *block, first);
    return decided;
}

static void start_survey(const struct program *program, struct scratch *scratch, int first,
                         int count) {
    if (program->combiner == MOMENTS)
        memset(scratch->centres + first, 0, (size_t)count * sizeof *scratch->centres);
}

/* Makes centres of the survey's totals, each of which has `length` elements, or has a segment's. */
static void end_survey(const struct program *program, struct scratch *scratch, int first, int count,
                       int length, const int64_t *offsets) {
    const struct pass *survey = program->passes;
    double *restrict centres = scratch->centres + first;
    const char *totals =
        scratch->planes[SURVEY_PLANE] + (ptrdiff_t)first * type_bytes(survey->total_type);
    if (program->combiner != MOMENTS) {
        const double nothing = program->plan->map == MAP_ABS ? 0 : -INFINITY;
        convert_numbers(survey->total_type, totals, count, NADIR_F64, centres);
        const bool skips = program->plan->skip_nan;
        for (int i = 0; i < count; i++)
            centres[i] =
                (centres[i] < nothing) | (skips & is_nan(centres[i])) ? nothing : centres[i];
        return;
    }
    const double *sums = (const double *)totals;
    if (!survey->of_fold.samples) {
        const double *counts = (const double *)scratch->planes[SURVEY_PLANE + 2] + first;
        for (int i = 0; i < count; i++)
            centres[i] = sums[i] / counts[i];
    } else if (offsets) {
        for (int i = 0; i < count; i++)
            centres[i] = sums[i] / sample_size((int)(offsets[i + 1] - offsets[i]));
    } else {
        const double weight = 1.0 / sample_size(length);
        for (int i = 0; i < count; i++)
            centres[i] = sums[i] * weight;
    }
    /* Integers are measured exactly only from an integer. */
    const double rounder = program->plan->integer ? ROUNDER : 0;
    EACH_VECTOR (at, count) {
        const vf64 mean = (vf64)load(centres + at) + rounder - rounder;
        store(centres + at, (vector)mean & (vector)(mean * 0.0 == 0.0));
    }
}

static void fold_block_along(const struct program *program, struct scratch *scratch,
                             const struct block *block, int first) {
    if (program->surveys) {
        start_survey(program, scratch, first, block->rows);
        run_pass(program, scratch, program->passes, *block, first);
        end_survey(program, scratch, first, block->rows, block->length, block->offsets);
    }
    run_passes(program, scratch, block, first);
}

/* The step's totals are consecutive pieces of one run of elements: leaves, or segments. */
static void fold_pieces(const struct program *program, struct scratch *scratch,
                        const struct tile *tile, const struct step *step) {
    const struct axis *axes = program->task->axes;
    const int64_t *offsets = step->offsets;
    const int totals = step->results * step->copies;
    for (int done = 0, end; done < totals; done = end) {
        end = program->streams ? totals : done + 1;
        while (end < totals && offsets[end + 1] - offsets[done] <= program->block_length)
            end++;
        const int64_t first = step->first + offsets[done] - offsets[0];
        const int length = (int)(offsets[end] - offsets[done]);
        struct block block = {.x = scratch->loaded[IN_X],
                              .y = scratch->loaded[program->input_count - 1]};
        if (program->plan->reduced_rank > 1 && first % axes->extent + length > axes->extent) {
            pack_pieces(program, scratch, &tile->place, first, length, 0);
        } else if (length > 0) {
            const struct patch patch = {
                locate_element(program->plan, axes, tile->place, first), axes, axes, 0, 1, length};
            block = load_block(program, scratch, &patch);
        }
        block.rows = end - done;
        block.length = length;
        block.offsets = offsets + done;
        fold_block_along(program, scratch, &block, done);
    }
}

/* The step has a total of `length` elements, from `first` on, for each result. */
static void fold_rows(const struct program *program, struct scratch *scratch,
                      const struct tile *tile, int64_t first, int length) {
    const struct axis *kept = kept_axes(program);
    const int most = program->streams ? tile->width : program->block_length / length;
    struct patch patch = {tile->place, kept, program->task->axes, 1, 0, length};
    if (first)
        patch.start = locate_element(program->plan, program->task->axes, tile->place, first);
    for (int done = 0; done < tile->width; done += most) {
        patch.rows = (int)smaller(most, tile->width - done);
        struct block block;
        if (program->plan->reduced_rank > 1 && !program->takes_runs) {
            const ptrdiff_t pitch = (ptrdiff_t)length * type_bytes(program->lane_type);
            block = (struct block){scratch->loaded[IN_X],
                                   scratch->loaded[program->input_count - 1],
                                   pitch,
                                   pitch,
                                   .rows = patch.rows,
                                   .length = length};
            for (ptrdiff_t row = 0; row < patch.rows; row++, move_place(&patch.start, kept, 1))
                pack_pieces(program, scratch, &patch.start, 0, length, row * length);
        } else {
            block = load_block(program, scratch, &patch);
            move_place(&patch.start, kept, patch.rows);
        }
        fold_block_along(program, scratch, &block, done);
    }
}

/* Folds rows of columns that are evenly apart. True once all the columns are decided. */
static bool fold_columns(const struct program *program, struct scratch *scratch, struct patch whole,
                         int first_row, int first_total, bool surveying) {
    enum { FEWEST_ROWS = 8, COLUMN_UNIT = 64 };
    int most_rows = whole.rows;
    int most_columns = whole.length;
    if (!program->streams && whole.rows * whole.length > program->block_length) {
        most_rows = (int)larger(program->block_length / whole.length & -FEWEST_ROWS,
                                smaller(whole.rows, FEWEST_ROWS));
        if (most_rows * whole.length > program->block_length)
            most_columns = program->block_length / most_rows & -COLUMN_UNIT;
    }
    struct patch patch = whole;
    for (int row = 0; row < whole.rows; row += most_rows) {
        bool decided = true;
        patch.rows = (int)smaller(most_rows, whole.rows - row);
        for (int column = 0; column < whole.length; column += most_columns) {
            patch.length = (int)smaller(most_columns, whole.length - column);
            for (int operand = 0; operand < INPUT_OPERANDS; operand++)
                patch.start.offset[operand] =
                    whole.start.offset[operand] +
                    row * whole.row_steps * whole.row_axis->stride[operand] +
                    column * whole.element_axis->stride[operand];
            struct block block = load_block(program, scratch, &patch);
            block.first_row = first_row + row;
            decided &=
                surveying ? run_pass(program, scratch, program->passes, block, first_total + column)
                          : run_passes(program, scratch, &block, first_total + column);
        }
        if (decided)
            return true;
    }
    return false;
}

/* Folds the first `rows` of the step, with a row of every strip in each row of a block. */
static bool fold_packed_strips(const struct program *program, struct scratch *scratch,
                               const struct tile *tile, const struct step *step, int rows,
                               bool surveying) {
    const struct axis *kept = kept_axes(program);
    const ptrdiff_t pitch = (ptrdiff_t)step->results * type_bytes(program->lane_type);
    struct block block = {scratch->loaded[IN_X], scratch->loaded[program->input_count - 1], pitch,
                          pitch, .length = step->results};
    bool decided = false;
    for (; block.first_row < rows && !decided; block.first_row += block.rows) {
        block.rows = (int)smaller(program->block_length / block.length, rows - block.first_row);
        for (ptrdiff_t row = 0; row < block.rows; row++) {
            const struct patch patch = {locate_element(program->plan, program->task->axes,
                                                       tile->place,
                                                       step->first + block.first_row + row),
                                        kept + 1,
                                        kept,
                                        1,
                                        tile->strips,
                                        tile->width};
            ptrdiff_t unused;
            for (int input = 0; input < program->input_count; input++)
                load_input(program, scratch, &patch, input, true,
                           scratch->loaded[input] + row * pitch, &unused);
        }
        decided = surveying ? run_pass(program, scratch, program->passes, block, 0)
                            : run_passes(program, scratch, &block, 0);
    }
    return decided;
}

/* Folds the first `rows` of the step, for each strip of the tile. */
static bool fold_strips(const struct program *program, struct scratch *scratch,
                        const struct tile *tile, const struct step *step, int rows,
                        bool surveying) {
    if (program->packs_strips)
        return fold_packed_strips(program, scratch, tile, step, rows, surveying);
    const struct plan *plan = program->plan;
    const struct axis *axes = program->task->axes;
    struct patch patch = {.row_axis = axes,
                          .element_axis = kept_axes(program),
                          .row_steps = step->copies,
                          .length = tile->width * step->copies};
    struct place place = tile->place;
    bool decided = false;
    for (int strip = 0; strip < tile->strips; strip++) {
        if (strip)
            move_place(&place, kept_axes(program) + 1, 1);
        decided = false;
        for (int done = 0; done < rows && !decided; done += patch.rows) {
            int64_t index = step->first + done;
            patch.start = index ? locate_element(plan, axes, place, index) : place;
            patch.rows = rows - done;
            if (plan->reduced_rank > 1)
                patch.rows =
                    (int)smaller(patch.rows, axes->extent - take_digit(&index, axes->extent));
            decided = fold_columns(program, scratch, patch, done, strip * tile->width, surveying);
        }
    }
    return decided;
}

struct step fold_step(const struct program *program, struct scratch *scratch,
                      const struct tile *tile, int64_t first, int64_t count,
                      int64_t offsets[MOST_LEAVES + 1]) {
    struct step step = {
        tile->width * tile->strips, 1, first, 0, 1, (int)count, tile->offsets, false};
    if (program->across) {
        step.copies = step.stride = count >= program->copies ? program->copies : 1;
        step.copy_stride = 1;
        step.count /= step.copies;
        if (program->surveys) {
            const int rows =
                program->passes->of_fold.samples ? sample_size(step.count) : step.count;
            start_survey(program, scratch, 0, step.results * step.copies);
            fold_strips(program, scratch, tile, &step, rows, true);
            end_survey(program, scratch, 0, step.results * step.copies, step.count, NULL);
        }
        step.decided = fold_strips(program, scratch, tile, &step, step.count, false);
    } else if (program->takes_runs ||
               (!tile->offsets && count == tile->place.count && count <= program->run)) {
        fold_rows(program, scratch, tile, first, step.count);
    } else {
        if (!tile->offsets) {
            step.copies = (int)divide_up(count, program->run);
            step.copy_stride = program->run;
            step.offsets = offsets;
            for (int64_t leaf = 0; leaf <= step.copies; leaf++)
                offsets[leaf] = smaller(leaf * program->run, count);
        }
        fold_pieces(program, scratch, tile, &step);
    }
    return step;
}
