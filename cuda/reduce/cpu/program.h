/* How the CPU runs a task. The results are taken in tiles of neighbours, and a tile's elements in
 * steps. A step runs a few passes over each block of its elements, which leave totals in planes.
 * Those become states, which are joined in pairs, level by level, so that threads can divide the
 * steps at any power of two without changing a bit. */
#ifndef NADIR_REDUCE_CPU_PROGRAM_H
#define NADIR_REDUCE_CPU_PROGRAM_H

#include <stdatomic.h>
#include <stdlib.h>

#include "kernels.h"

enum { SURVEY_PLANE = 3 };

enum pass_inputs { X_AND_Y, X_TWICE, Y_TWICE };

/* A fold, after a map and a conversion if it needs them. */
struct pass {
    map_kernel *map;
    convert_kernel *convert;
    fold_kernel *fold;
    struct constants of_map, of_fold;
    uint8_t inputs, plane, total_type;
    uint8_t term_bytes; /* after the conversion */
    uint8_t total_planes;
    bool maps_both;
};

struct program {
    const struct task *task;
    const struct plan *plan;
    int combiner;
    bool across;

    int lane_type; /* of a loaded block */
    int input_count;
    convert_kernel *convert[2]; /* NULL if the stored type is used */
    int zero_point;             /* that the totals still include */
    bool reads_strided;         /* along: the fold takes the elements where they are */
    bool y_is_fixed;            /* across: a block has one y for each row */

    struct pass passes[4];
    int pass_count;
    bool surveys;   /* the first pass only finds the others' centres */
    int nan_plane;  /* that counts NaNs, or 0 */
    bool any_order; /* gives the same bits */
    bool may_leave_range;
    bool stores_totals; /* a step that has all the elements can be finished without states */

    bool streams;           /* one pass reads the input where it is, so blocks need not be small */
    bool comes_from_memory; /* the input is too large for a core's own caches */
    bool takes_runs;   /* along: a step is one run of the first reduced axis, for each result */
    int block_length;  /* elements in a buffer */
    int run;           /* the most elements in one total */
    int copies;        /* across: narrow rows that are taken as one */
    int64_t step;      /* the most elements of a result in a step */
    int width;         /* the most results in a tile that are neighbours on the first kept axis */
    int strips;        /* across: the most such rows of results in a tile */
    bool packs_strips; /* they are so narrow that a block takes them side by side */
    int segment_unit;  /* of work that a tile of segments stays within */
};

struct tile {
    struct place place; /* of its first result; for several segments, `count` is their sum */
    int width, strips;
    const int64_t *offsets; /* along: where its results are several segments */
};

/* What a step has left in the planes: for each of `copies`, a total for each of `results`. Copy c
 * holds elements first + c * copy_stride + i * stride. */
struct step {
    int results, copies;
    int64_t first;
    int copy_stride, stride;
    int count;              /* elements in each total... */
    const int64_t *offsets; /* ...unless these divide them */
    bool decided;
};

/* States side by side: all the first words, then `pitch` further on, all the second. */
struct states {
    uint64_t *words;
    ptrdiff_t pitch;
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `at` is a name */
#define EACH_VECTOR(at, count) for (ptrdiff_t at = 0; at < (count); at += LANES64)

/* With room for a vector's overrun. */
INLINE struct states states_at(uint64_t *words, int count) {
    return (struct states){words, (count + 7) / 8 * 8};
}

INLINE struct states states_from(struct states states, ptrdiff_t entry) {
    return (struct states){states.words + entry, states.pitch};
}

INLINE uint64_t *word_row(struct states states, int word) {
    return states.words + word * states.pitch;
}

INLINE struct state state_at(int combiner, struct states states, ptrdiff_t entry) {
    struct state state = {{0}};
    for (int word = 0; word < state_words(combiner); word++)
        state.word[word] = word_row(states, word)[entry];
    return state;
}

INLINE void set_state(int combiner, struct states states, ptrdiff_t entry, struct state state) {
    for (int word = 0; word < state_words(combiner); word++)
        word_row(states, word)[entry] = state.word[word];
}

/* Whether the outputs' factors are plain doubles, with room for the channels' scales or a divisor.
 */
INLINE bool has_plain_factors(const struct plan *plan) {
    for (const struct output *out = plan->out; out < plan->out + OUTPUT_COUNT; out++)
        if (out->factor.exponent || ((out->channel_factors || out->divisor != 0) &&
                                     abs(exponent_of(out->factor.value)) > 512))
            return false;
    return true;
}

INLINE const struct axis *kept_axes(const struct program *program) {
    return program->task->axes + program->plan->reduced_rank;
}

INLINE struct place place_in_tile(const struct program *program, const struct tile *tile,
                                  int64_t result) {
    struct place place = tile->place;
    if (tile->strips > 1) {
        const int64_t column = take_digit(&result, tile->width);
        move_place(&place, kept_axes(program) + 1, result);
        result = column;
    }
    move_place(&place, kept_axes(program), result);
    if (tile->offsets) {
        move_place(&place, program->task->axes, tile->offsets[result] - tile->offsets[0]);
        place.count = tile->offsets[result + 1] - tile->offsets[result];
    }
    return place;
}

/* passes.c: all of a program down to `stores_totals`. */
#define choose_passes VARIANT(choose_passes)
void choose_passes(struct program *program);

/* steps.c: folds `count` elements from `first` on into the planes. Across, `count` is below
 * `copies` or a multiple of it. `offsets` is room for those of the step. */
enum { MOST_LEAVES = 64 };
#define fold_step VARIANT(fold_step)
struct step fold_step(const struct program *program, struct scratch *scratch,
                      const struct tile *tile, int64_t first, int64_t count,
                      int64_t offsets[MOST_LEAVES + 1]);

/* states.c: turns the planes into a state for each result. */
#define collect_states VARIANT(collect_states)
void collect_states(const struct program *program, struct scratch *scratch, const struct tile *tile,
                    const struct step *step, bool range_errors, struct states states);

#define merge_states VARIANT(merge_states)
void merge_states(const struct program *program, struct states into, struct states from, int count);

/* results.c */
#define finish_tile VARIANT(finish_tile)
void finish_tile(const struct program *program, struct scratch *scratch, const struct tile *tile,
                 struct states states);

/* totals.c */
#define store_totals VARIANT(store_totals)
void store_totals(const struct program *program, struct scratch *scratch, const struct tile *tile);

/* Converts packed numbers, or copies them if the types are alike. */
INLINE void convert_numbers(int from_type, const void *from, int count, int to_type, void *to) {
    if (conversions[to_type][from_type])
        conversions[to_type][from_type](from, 0, 1, count, 0, to);
    else
        memcpy(to, from, (size_t)count * type_bytes(to_type));
}

#endif
