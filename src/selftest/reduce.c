#include "src/selftest/checks.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/nadir_reduce.h"
#include "src/base/memory.h"

/* The whole matrix needs several blocks or threads, a row part of a warp, a column a block. */
enum { ROWS = 600, COLUMNS = 36, ELEMENTS = ROWS * COLUMNS, THREADS = 3 };
enum { P = 3, DDOF = 1, THRESHOLD = 7 };

/* Small integers, so that every type holds the same values and sums are exact. */
struct arrays {
    _Alignas(16) float f32[2][ELEMENTS];
    double f64[2][ELEMENTS];
    int32_t i32[2][ELEMENTS];
    int8_t i8[2][ELEMENTS];
    double value[ROWS], min[ROWS], max[ROWS];
    int64_t index[ROWS];
};

/* Gives each operation inputs on which its answer is finite and varies from row to row. */
static int sample(enum nadir_op op, int input, int at) {
    const uint32_t mixed = (uint32_t)(at + 1) * (uint32_t)(at + 7 + input) * 2654435761U;
    const int spread = (int)(mixed >> 16) % 19 - 9;
    const bool rare = (mixed >> 8) % 97 == 0;
    switch (op) {
    case NADIR_PRODUCT:
        return at % 997 == 0 ? 2 : spread < 0 ? -1 : 1;
    case NADIR_ENTROPY:
    case NADIR_JACCARD:
        return abs(spread);
    case NADIR_LOG_ENERGY:
        return spread | 1;
    case NADIR_ANY:
        return rare;
    case NADIR_ALL:
        return !rare;
    case NADIR_ALL_CLOSE:
        return input && rare;
    default:
        return spread;
    }
}

struct extreme {
    double value;
    int64_t index;
};

/* What one pass over a result's elements learns. */
struct survey {
    double count, sum, product, squares, sizes, cubes, exponentials;
    double entropy, square_entropy, log_energy, zeros, matches;
    double dot, y_squares, distance, squared_distance, lesser, greater, differing;
    struct extreme min, max, min_abs, max_abs, first, last;
};

static void keep_if(struct extreme *best, bool better, double value, int64_t index) {
    if (better)
        *best = (struct extreme){value, index};
}

static void survey_pair(struct survey *s, double x, double y) {
    const int64_t index = (int64_t)s->count++;
    s->sum += x;
    s->product *= x;
    s->squares += x * x;
    s->sizes += fabs(x);
    s->cubes += fabs(x * x * x);
    s->exponentials += exp(x);
    s->entropy -= x > 0 ? x * log(x) : 0;
    s->square_entropy -= x != 0 ? x * x * log(x * x) : 0;
    s->log_energy += log(x * x);
    s->zeros += x == 0;
    s->matches += x > THRESHOLD;
    s->dot += x * y;
    s->y_squares += y * y;
    s->distance += fabs(x - y);
    s->squared_distance += (x - y) * (x - y);
    s->lesser += fmin(x, y);
    s->greater += fmax(x, y);
    s->differing += x != y;
    keep_if(&s->min, index == 0 || x < s->min.value, x, index);
    keep_if(&s->max, index == 0 || x > s->max.value, x, index);
    keep_if(&s->min_abs, index == 0 || fabs(x) < s->min_abs.value, fabs(x), index);
    keep_if(&s->max_abs, index == 0 || fabs(x) > s->max_abs.value, fabs(x), index);
    keep_if(&s->first, x > THRESHOLD && s->first.index < 0, x, index);
    keep_if(&s->last, x > THRESHOLD, x, index);
}

/* An operation that is missing here expects 0, and so fails. */
static struct extreme answer(enum nadir_op op, const struct survey *s) {
    const double variance = (s->squares - s->sum * s->sum / s->count) / (s->count - DDOF);
    const double cosine = s->dot / sqrt(s->squares * s->y_squares);
    const struct extreme answers[] = {
        [NADIR_SUM].value = s->sum,
        [NADIR_PRODUCT].value = s->product,
        [NADIR_MIN].value = s->min.value,
        [NADIR_MAX].value = s->max.value,
        [NADIR_MEAN].value = s->sum / s->count,
        [NADIR_SUM_SQUARES].value = s->squares,
        [NADIR_SUM_ABS].value = s->sizes,
        [NADIR_MEAN_ABS].value = s->sizes / s->count,
        [NADIR_MIN_ABS].value = s->min_abs.value,
        [NADIR_MAX_ABS].value = s->max_abs.value,
        [NADIR_NORM1].value = s->sizes,
        [NADIR_NORM2].value = sqrt(s->squares),
        [NADIR_NORM_P].value = cbrt(s->cubes),
        [NADIR_NORM_MAX].value = s->max_abs.value,
        [NADIR_VARIANCE].value = variance,
        [NADIR_STD].value = sqrt(variance),
        [NADIR_LOG_SUM_EXP].value = log(s->exponentials),
        [NADIR_ENTROPY].value = s->entropy,
        [NADIR_SQUARE_ENTROPY].value = s->square_entropy,
        [NADIR_LOG_ENERGY].value = s->log_energy,
        [NADIR_ANY].value = s->zeros < s->count,
        [NADIR_ALL].value = s->zeros == 0,
        [NADIR_COUNT_ZERO].value = s->zeros,
        [NADIR_COUNT_NONZERO].value = s->count - s->zeros,
        [NADIR_COUNT_MATCH].value = s->matches,
        [NADIR_MIN_MAX_MEAN].value = s->sum / s->count,
        [NADIR_ARGMIN] = s->min,
        [NADIR_ARGMAX] = s->max,
        [NADIR_ARGMIN_ABS] = s->min_abs,
        [NADIR_ARGMAX_ABS] = s->max_abs,
        [NADIR_FIRST_MATCH] = s->first,
        [NADIR_LAST_MATCH] = s->last,
        [NADIR_DOT].value = s->dot,
        [NADIR_MANHATTAN].value = s->distance,
        [NADIR_EUCLIDEAN].value = sqrt(s->squared_distance),
        [NADIR_COSINE_SIMILARITY].value = cosine,
        [NADIR_COSINE_DISTANCE].value = 1 - cosine,
        [NADIR_JACCARD].value = 1 - s->lesser / s->greater,
        [NADIR_HAMMING].value = s->differing / s->count,
        [NADIR_ALL_CLOSE].value = s->differing == 0,
    };
    return op < COUNT_OF(answers) ? answers[op] : (struct extreme){0};
}

struct layout {
    const char *name;
    const int32_t *axis;
    int results, result_step, element_step;
};

static bool agrees(double got, double expected, double tolerance) {
    return isnan(expected) ? isnan(got) : fabs(got - expected) <= tolerance * (1 + fabs(expected));
}

/* Float32 results go to a float32 output, which is what selects a float32 accumulator. */
static bool check_case(struct nadir_reducer *reducer, struct arrays *arrays, enum nadir_op op,
                       enum nadir_type type, const struct layout *layout,
                       const struct survey *surveys, struct problem *problem) {
    const int64_t shape[] = {ROWS, COLUMNS};
    const bool indexed = op >= NADIR_ARGMIN && op <= NADIR_LAST_MATCH;
    const bool fused = op == NADIR_MIN_MAX_MEAN;
    const bool narrow = type == NADIR_F32;
    struct nadir_tensor inputs[2];
    for (int i = 0; i < 2; i++) {
        const void *data = narrow              ? (void *)arrays->f32[i]
                           : type == NADIR_F64 ? (void *)arrays->f64[i]
                           : type == NADIR_I32 ? (void *)arrays->i32[i]
                                               : (void *)arrays->i8[i];
        inputs[i] = (struct nadir_tensor){.data = data, .type = type, .rank = 2, .shape = shape};
    }
    const struct nadir_reduction reduction = {
        .size = sizeof reduction,
        .op = op,
        .x = inputs[0],
        .y = op >= NADIR_DOT ? inputs[1] : (struct nadir_tensor){0},
        .value = {.data = arrays->value, .type = narrow ? NADIR_F32 : NADIR_F64},
        .index.data = indexed ? arrays->index : NULL,
        .min = {.data = fused ? arrays->min : NULL, .type = NADIR_F64},
        .max = {.data = fused ? arrays->max : NULL, .type = NADIR_F64},
        .axes = layout->axis,
        .axis_count = layout->axis != NULL,
        .condition = NADIR_IF_GREATER,
        .comparand = {NADIR_I64, {THRESHOLD}},
        .p = P,
        .ddof = DDOF,
    };
    memset(arrays->value, 0x5a, sizeof *arrays - offsetof(struct arrays, value));
    enum nadir_status status = nadir_reduce(reducer, &reduction);
    status = status == NADIR_OK ? nadir_reducer_wait(reducer) : status;
    if (status != NADIR_OK)
        return fail(problem, "%s %s", nadir_status_message(status), nadir_reducer_error(reducer));

    for (int i = 0; i < layout->results; i++) {
        const struct extreme expected = answer(op, &surveys[i]);
        float single;
        memcpy(&single, (const char *)arrays->value + i * sizeof single, sizeof single);
        const double got = narrow ? single : arrays->value[i];
        if (!agrees(got, expected.value, narrow ? 1e-7 : 1e-11))
            return fail(problem, "%s %d of type %d gave %.17g, not %.17g", layout->name, i, type,
                        got, expected.value);
        if (indexed && arrays->index[i] != expected.index)
            return fail(problem, "%s %d of type %d gave index %" PRId64 ", not %" PRId64,
                        layout->name, i, type, arrays->index[i], expected.index);
        if (fused &&
            (arrays->min[i] != surveys[i].min.value || arrays->max[i] != surveys[i].max.value))
            return fail(problem, "%s %d of type %d gave a wrong range", layout->name, i, type);
    }
    return true;
}

static bool check_operation(struct nadir_reducer *reducer, struct arrays *arrays, enum nadir_op op,
                            struct survey surveys[ROWS], struct problem *problem) {
    static const int32_t axes[] = {0, 1};
    static const enum nadir_type types[] = {NADIR_F32, NADIR_F64, NADIR_I32, NADIR_I8};
    static const struct layout layouts[] = {
        {"matrix", NULL, 1, 0, 1},
        {"row", &axes[1], ROWS, COLUMNS, 1},
        {"column", &axes[0], COLUMNS, 1, COLUMNS},
    };
    for (int input = 0; input < 2; input++)
        for (int at = 0; at < ELEMENTS; at++) {
            arrays->f64[input][at] = arrays->i32[input][at] = sample(op, input, at);
            arrays->f32[input][at] = (float)arrays->i32[input][at];
            arrays->i8[input][at] = (int8_t)arrays->i32[input][at];
        }
    for (const struct layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        for (int i = 0; i < layout->results; i++) {
            surveys[i] = (struct survey){.product = 1, .first = {NAN, -1}, .last = {NAN, -1}};
            for (int k = 0; k < ELEMENTS / layout->results; k++) {
                const int at = i * layout->result_step + k * layout->element_step;
                survey_pair(&surveys[i], arrays->f64[0][at], arrays->f64[1][at]);
            }
        }
        for (size_t type = 0; type < COUNT_OF(types); type++)
            if (!check_case(reducer, arrays, op, types[type], layout, surveys, problem))
                return false;
    }
    return true;
}

/* `opened` is how opening the reducer went. Closes it. */
static void check_operations(struct tally *tally, const char *where, enum nadir_status opened,
                             struct nadir_reducer *reducer, struct arrays *arrays) {
    struct problem problem;
    if (opened != NADIR_OK) {
        tally_check(tally, false, "reduce", where, "start", nadir_status_message(opened));
        return;
    }
    struct survey *surveys = allocated(calloc(ROWS, sizeof *surveys));
    for (enum nadir_op op = NADIR_SUM; nadir_op_name(op); op++)
        tally_check(tally, check_operation(reducer, arrays, op, surveys, &problem), "reduce", where,
                    nadir_op_name(op), problem.text);
    free(surveys);
    nadir_reducer_close(reducer);
}

void check_reductions_on_cpu(struct tally *tally) {
    static const struct {
        const char *name;
        enum nadir_isa bit;
    } isas[] = {
        {"baseline", NADIR_ISA_BASELINE}, {"avx2", NADIR_ISA_AVX2}, {"avx512", NADIR_ISA_AVX512}};
    struct arrays *arrays = allocated(malloc(sizeof *arrays));
    for (size_t i = 0; i < COUNT_OF(isas); i++) {
        if (!(nadir_usable_isas() & isas[i].bit))
            continue;
        struct nadir_reducer *reducer;
        const enum nadir_status opened = nadir_reducer_open_cpu(&reducer, THREADS, isas[i].bit);
        check_operations(tally, isas[i].name, opened, reducer, arrays);
    }
    free(arrays);
}

#ifdef NADIR_HAVE_CUDA

#include "cuda/gpu.h"

/* The arrays are host memory that the GPU reads and writes in place. */
void check_reductions_on_gpu(struct tally *tally, const struct device *device) {
    struct nadir_gpu gpu;
    void *arrays = NULL;
    if (nadir_gpu_load_driver(&gpu) &&
        NADIR_GPU_CALL(&gpu, cuDeviceGet, &gpu.device, device->ordinal) &&
        NADIR_GPU_CALL(&gpu, cuDevicePrimaryCtxRetain, &gpu.context, gpu.device) &&
        NADIR_GPU_CALL(&gpu, cuCtxSetCurrent, gpu.context) &&
        NADIR_GPU_CALL(&gpu, cuMemHostAlloc, &arrays, sizeof(struct arrays),
                       CU_MEMHOSTALLOC_DEVICEMAP)) {
        struct nadir_reducer *reducer;
        const enum nadir_status opened = nadir_reducer_open_cuda(&reducer, device->ordinal, NULL);
        check_operations(tally, device->label, opened, reducer, arrays);
        gpu.cuMemFreeHost(arrays);
    } else {
        tally_check(tally, false, "reduce", device->label, "start", gpu.error);
    }
    nadir_gpu_close(&gpu);
}

#else

/* Such a build lists no GPU, so it has none to check. */
void check_reductions_on_gpu(struct tally *tally, const struct device *device) {
    (void)tally, (void)device;
}

#endif
