#include "src/selftest/checks.h"
#include "src/selftest/core_cases.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/module/features.h"

/* Around the sizes of a vector, a warp, a block and the grid; the last makes products pass 2^32. */
static const uint32_t counts[] = {0, 1, 2, 17, 31, 33, 128, 129, 1663, 1664, 1665, 140001};
enum { MAX_COUNT = 140001, INPUT_WORDS = 2 * MAX_COUNT };

static const char *const case_names[CORE_CASE_COUNT] = {
    [CORE_SUM] = "transform_reduce, sum of squares",
    [CORE_ARGMIN] = "transform_reduce, argmin with ties",
    [CORE_DOT] = "inner_product",
    [CORE_MAX_MIN] = "inner_product, both operators replaced",
    [CORE_DOT_BYTES] = "inner product of bytes",
};

static uint64_t dot_of_bytes(uint64_t largest, uint64_t n) {
    return CORE_INIT + CORE_DOT_WORDS * (largest - n % 4) * (4 * largest - 6);
}

static uint64_t closed_form(enum core_case which, uint64_t n) {
    switch (which) {
    case CORE_SUM:
        return CORE_INIT + n * (n + 1) * (2 * n + 1) / 6;
    case CORE_ARGMIN:
        return n ? UINT64_C(1) << 32 | n / 3 : UINT64_MAX;
    case CORE_DOT:
        return CORE_INIT + n * (n + 1) * (n + 2) / 6;
    case CORE_DOT_BYTES:
        return dot_of_bytes(15, n) + dot_of_bytes(127, n) + dot_of_bytes(255, n);
    default:
        return (n + 1) / 2 > CORE_INIT ? (n + 1) / 2 : CORE_INIT;
    }
}

/* Runs every case on `words`, which hold `left` and then `right`. */
typedef bool case_runner(void *backend, const uint32_t *words, uint32_t count,
                         uint64_t results[CORE_CASE_COUNT], struct problem *problem);

static void check_cases(struct tally *tally, const char *where, case_runner *run, void *backend,
                        uint32_t words[INPUT_WORDS]) {
    struct problem problems[CORE_CASE_COUNT] = {0};
    for (size_t size = 0; size < COUNT_OF(counts); size++) {
        const uint32_t count = counts[size];
        for (uint32_t i = 0; i < count; i++) {
            words[i] = i + 1;
            words[count + i] = count - i;
        }
        uint64_t results[CORE_CASE_COUNT] = {0};
        struct problem problem;
        const bool ran = run(backend, words, count, results, &problem);
        for (enum core_case which = 0; which < CORE_CASE_COUNT; which++) {
            if (!ran)
                problems[which] = problem;
            else if (results[which] != closed_form(which, count))
                fail(&problems[which], "%u elements gave %" PRIu64 ", not %" PRIu64, count,
                     results[which], closed_form(which, count));
        }
    }
    for (enum core_case which = 0; which < CORE_CASE_COUNT; which++)
        tally_check(tally, !*problems[which].text, "core", where, case_names[which],
                    problems[which].text);
}

static bool run_on_cpu(void *backend, const uint32_t *words, uint32_t count,
                       uint64_t results[CORE_CASE_COUNT], struct problem *problem) {
    (void)problem;
    const struct core_variant *variant = backend;
    variant->run(&(struct core_inputs){words, words + count, count}, results);
    return true;
}

/* Weak, so that a variant which was not built is a NULL entry. */
#define CPU_VARIANT(name, ...) \
    extern __attribute__((weak)) const struct core_variant core_variant_##name;
#include "cuda/cpu_variants.def"
#undef CPU_VARIANT

void check_core_on_cpu(struct tally *tally, const char *only_variant) {
    static const struct core_variant *const variants[] = {
#define CPU_VARIANT(name, ...) &core_variant_##name,
#include "cuda/cpu_variants.def"
#undef CPU_VARIANT
    };
    uint32_t *words = allocated(calloc(INPUT_WORDS, sizeof *words));
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        const struct core_variant *variant = variants[i];
        if (variant && cpu_has(variant->cpu_features) &&
            (!only_variant || strcasecmp(only_variant, variant->name) == 0))
            check_cases(tally, variant->name, run_on_cpu, (void *)variant, words);
    }
    free(words);
}

#ifdef NADIR_HAVE_CUDA

#include "cuda/gpu.h"

extern const unsigned long long core_kernels_image[];

/* Host memory that the GPU reads and writes in place. */
struct mapped {
    uint64_t results[CORE_CASE_COUNT];
    uint32_t words[INPUT_WORDS];
};

struct gpu_bench {
    struct nadir_gpu gpu;
    CUfunction kernel;
    struct mapped *mapped;
    CUdeviceptr mapped_address;
    struct {
        CUdeviceptr partials, ticket;
    } workspace;
};

static bool run_on_gpu(void *backend, const uint32_t *words, uint32_t count,
                       uint64_t results[CORE_CASE_COUNT], struct problem *problem) {
    struct gpu_bench *bench = backend;
    struct nadir_gpu *gpu = &bench->gpu;
    const CUdeviceptr left = bench->mapped_address + offsetof(struct mapped, words);
    struct {
        CUdeviceptr left, right;
        uint32_t count;
    } inputs = {left, left + count * sizeof *words, count};
    memset(bench->mapped->results, 0, sizeof bench->mapped->results);
    bool ran = true;
    for (enum core_case which = 0; ran && which < CORE_CASE_COUNT; which++) {
        void *arguments[] = {&which, &inputs, &bench->workspace, &bench->mapped_address};
        ran = NADIR_GPU_CALL(gpu, cuLaunchKernel, bench->kernel, CORE_BLOCKS, 1, 1,
                             CORE_BLOCK_THREADS, 1, 1, 0, gpu->stream, arguments, NULL);
    }
    if (!ran || !NADIR_GPU_CALL(gpu, cuStreamSynchronize, gpu->stream))
        return fail(problem, "%s", gpu->error);
    memcpy(results, bench->mapped->results, sizeof bench->mapped->results);
    return true;
}

void check_core_on_gpu(struct tally *tally, const struct device *device) {
    const size_t partial_bytes = CORE_BLOCKS * sizeof(uint64_t);
    struct gpu_bench bench = {0};
    struct nadir_gpu *gpu = &bench.gpu;
    CUdeviceptr *memory = &bench.workspace.partials;
    const bool ready =
        nadir_gpu_open(gpu, device->ordinal, core_kernels_image) &&
        NADIR_GPU_CALL(gpu, cuModuleGetFunction, &bench.kernel, gpu->module, "core_case_kernel") &&
        NADIR_GPU_CALL(gpu, cuMemAlloc, memory, partial_bytes + sizeof(unsigned)) &&
        NADIR_GPU_CALL(gpu, cuMemsetD8Async, *memory + partial_bytes, 0, sizeof(unsigned),
                       gpu->stream) &&
        NADIR_GPU_CALL(gpu, cuMemHostAlloc, (void **)&bench.mapped, sizeof *bench.mapped,
                       CU_MEMHOSTALLOC_DEVICEMAP) &&
        NADIR_GPU_CALL(gpu, cuMemHostGetDevicePointer, &bench.mapped_address, bench.mapped, 0);
    if (ready) {
        bench.workspace.ticket = *memory + partial_bytes;
        check_cases(tally, device->label, run_on_gpu, &bench, bench.mapped->words);
    } else {
        tally_check(tally, false, "core", device->label, "start", gpu->error);
    }
    if (bench.mapped)
        gpu->cuMemFreeHost(bench.mapped);
    if (*memory)
        gpu->cuMemFree(*memory);
    nadir_gpu_close(gpu);
}

#else

/* Such a build lists no GPU, so it has none to check. */
void check_core_on_gpu(struct tally *tally, const struct device *device) {
    (void)tally, (void)device;
}

#endif
