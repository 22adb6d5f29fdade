#include "algos/dag/cuda_dataset.h"

#include <stdio.h>

#include "algos/dag/engine.h"
#include "algos/dag/kernels.h"
#include "algos/dag/light.h"
#include "algos/kit/clock.h"
#include "algos/kit/engine.h"

extern KIT_HIDDEN const unsigned long long dag_build_image[];

enum {
    LAUNCH_ITEMS = 1 << 18, /* short launches, so that a desktop's watchdog stays quiet */
    LIST_ITEMS = DAG_READS * PROGPOW_ENTRY_ITEMS,
    SAMPLES = 256,
    BUILD_ATTEMPTS = 3,
    MIB = 1 << 20,
    ALLOCATION_SLACK = 3 * 2 * MIB, /* the driver rounds each allocation up to a large page */
};
#define PROGRESS_SECONDS 2.0

bool dataset_open(struct cuda_dataset *dataset, struct nadir_gpu *gpu) {
    dataset->gpu = gpu;
    return NADIR_GPU_CALL(gpu, cuModuleLoadData, &dataset->module, dag_build_image) &&
           NADIR_GPU_CALL(gpu, cuModuleGetFunction, &dataset->build, dataset->module,
                          "dag_build") &&
           NADIR_GPU_CALL(gpu, cuEventCreate, &dataset->idle,
                          CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
}

void dataset_close(struct cuda_dataset *dataset) {
    if (dataset->idle) {
        dataset_wait(dataset);
        dataset->gpu->cuEventDestroy(dataset->idle);
    }
    dataset_free(dataset);
    if (dataset->module)
        dataset->gpu->cuModuleUnload(dataset->module);
}

bool dataset_wait(struct cuda_dataset *dataset) {
    struct nadir_gpu *gpu = dataset->gpu;
    return NADIR_GPU_CALL(gpu, cuEventRecord, dataset->idle, gpu->stream) &&
           NADIR_GPU_CALL(gpu, cuEventSynchronize, dataset->idle);
}

static size_t bytes_of(uint32_t items) { return (size_t)items * DAG_ITEM_BYTES; }

bool dataset_fits(struct cuda_dataset *dataset, struct dag_epoch epoch, bool *lacks_memory) {
    struct nadir_gpu *gpu = dataset->gpu;
    const size_t needed =
        bytes_of(dag_dataset_items(epoch)) + bytes_of(dag_cache_items(epoch)) + ALLOCATION_SLACK;
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    if (!NADIR_GPU_CALL(gpu, cuMemGetInfo, &free_bytes, &total_bytes))
        return false;
    *lacks_memory = needed > free_bytes;
    if (*lacks_memory)
        snprintf(gpu->error, sizeof gpu->error,
                 "epoch %u needs %zu MiB of memory, and this card has %zu MiB free of %zu MiB",
                 epoch.number, (needed + MIB - 1) / MIB, free_bytes / MIB, total_bytes / MIB);
    return !*lacks_memory;
}

static bool upload_cache(struct cuda_dataset *dataset) {
    const struct dag_cache *cache = dataset->cache;
    return NADIR_GPU_CALL(dataset->gpu, cuMemcpyHtoDAsync, dataset->cache_items, cache->items,
                          bytes_of(cache->item_count.value), dataset->gpu->stream) &&
           dataset_wait(dataset);
}

bool dataset_allocate(struct cuda_dataset *dataset, const struct dag_cache *cache) {
    struct nadir_gpu *gpu = dataset->gpu;
    dataset->cache = cache;
    const bool allocated =
        NADIR_GPU_CALL(gpu, cuMemAlloc, &dataset->items, bytes_of(cache->dataset_items)) &&
        NADIR_GPU_CALL(gpu, cuMemAlloc, &dataset->cache_items, bytes_of(cache->item_count.value)) &&
        NADIR_GPU_CALL(gpu, cuMemAlloc, &dataset->list,
                       sizeof(uint32_t[DATASET_FEW_NONCES][LIST_ITEMS])) &&
        upload_cache(dataset);
    if (!allocated)
        dataset_free(dataset);
    return allocated;
}

void dataset_free(struct cuda_dataset *dataset) {
    const CUdeviceptr allocations[] = {dataset->items, dataset->cache_items, dataset->list};
    for (size_t i = 0; i < sizeof allocations / sizeof *allocations; i++)
        if (allocations[i])
            dataset->gpu->cuMemFree(allocations[i]);
    dataset->items = dataset->cache_items = dataset->list = 0;
    dataset->cache = NULL;
    dataset->complete = false;
}

static bool launch(struct cuda_dataset *dataset, CUdeviceptr list, uint32_t first, uint32_t count) {
    struct nadir_gpu *gpu = dataset->gpu;
    struct dag_build_job job = {
        .cache = dataset->cache_items,
        .dataset = dataset->items,
        .list = list,
        .cache_items = dataset->cache->item_count,
        .parents = dataset->cache->epoch.table->parents,
        .first = first,
        .count = count,
    };
    const unsigned blocks = (count - 1) / DAG_BUILD_BLOCK_THREADS + 1;
    return NADIR_GPU_CALL(gpu, cuLaunchKernel, dataset->build, blocks, 1, 1,
                          DAG_BUILD_BLOCK_THREADS, 1, 1, 0, gpu->stream, (void *[]){&job}, NULL);
}

static bool launch_all(struct cuda_dataset *dataset, struct nadir_session *session) {
    const uint32_t total = dataset->cache->dataset_items;
    double last_news = kit_seconds_now();
    for (uint32_t done = 0; done < total;) {
        if (kit_seconds_now() - last_news >= PROGRESS_SECONDS) {
            last_news = kit_seconds_now();
            dag_announce(session, "the dataset is %.0f%% built", 100.0 * done / total);
        }
        const uint32_t count = total - done < LAUNCH_ITEMS ? total - done : LAUNCH_ITEMS;
        if (!launch(dataset, 0, done, count) || !dataset_wait(dataset))
            return false;
        done += count;
    }
    return true;
}

/* Evenly spread, from the first item to the last: a 32-bit offset fails only towards the end. */
static uint32_t sampled_item(const struct dag_cache *cache, unsigned sample) {
    return (uint32_t)((uint64_t)(cache->dataset_items - 1) * sample / (SAMPLES - 1));
}

static bool count_wrong_samples(struct cuda_dataset *dataset, unsigned *wrong) {
    struct nadir_gpu *gpu = dataset->gpu;
    *wrong = 0;
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        const uint32_t number = sampled_item(dataset->cache, sample);
        struct dag_item expected;
        struct dag_item found;
        dag_compute_items(dataset->cache, number, 1, &expected);
        if (!NADIR_GPU_CALL(gpu, cuMemcpyDtoHAsync, &found, dataset->items + bytes_of(number),
                            sizeof found, gpu->stream) ||
            !dataset_wait(dataset))
            return false;
        *wrong += memcmp(&found, &expected, sizeof found) != 0;
    }
    return true;
}

bool dataset_build_all(struct cuda_dataset *dataset, struct nadir_session *session) {
    const unsigned epoch = dataset->cache->epoch.number;
    for (int attempt = 0; attempt < BUILD_ATTEMPTS; attempt++) {
        dag_announce(session, "building the dataset of epoch %u, %.2f MiB", epoch,
                     (double)bytes_of(dataset->cache->dataset_items) / MIB);
        const double since = kit_seconds_now();
        unsigned wrong = 0;
        /* The card's copy of the cache may be what was corrupted. */
        if (!upload_cache(dataset) || !launch_all(dataset, session) ||
            !count_wrong_samples(dataset, &wrong))
            return false;
        if (wrong == 0) {
            dag_announce(session, "built the dataset of epoch %u in %.1f s", epoch,
                         kit_seconds_now() - since);
            dataset->complete = true;
            return true;
        }
        dag_announce(session, "%u of %d sampled dataset items are wrong", wrong, SAMPLES);
    }
    snprintf(dataset->gpu->error, sizeof dataset->gpu->error,
             "the dataset came out wrong %d times; is the card overclocked?", BUILD_ATTEMPTS);
    return false;
}

bool dataset_build_for(struct cuda_dataset *dataset, const struct nadir_batch *batch) {
    struct nadir_gpu *gpu = dataset->gpu;
    const struct dag_cache *cache = dataset->cache;
    const uint32_t items_per_nonce = DAG_READS * cache->entry_items;
    const size_t bytes_per_nonce = items_per_nonce * sizeof(uint32_t);
    for (uint32_t offset = 0; offset < batch->count; offset++) {
        struct dag_result result;
        dag_light(cache, batch->work, batch->first_nonce + offset, &result);
        uint32_t numbers[LIST_ITEMS];
        for (uint32_t i = 0; i < items_per_nonce; i++)
            numbers[i] = result.entries_read[i / cache->entry_items] * cache->entry_items +
                         i % cache->entry_items;
        if (!NADIR_GPU_CALL(gpu, cuMemcpyHtoDAsync, dataset->list + offset * bytes_per_nonce,
                            numbers, bytes_per_nonce, gpu->stream) ||
            !dataset_wait(dataset))
            return false;
    }
    return launch(dataset, dataset->list, 0, batch->count * items_per_nonce) &&
           (!cache->epoch.table->progpow || launch(dataset, 0, 0, PROGPOW_L1_ITEMS));
}
