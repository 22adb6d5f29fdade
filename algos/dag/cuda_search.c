#include "algos/dag/cuda_search.h"

#include <stdlib.h>

#include "algos/dag/program.h"
#include "algos/kit/engine.h"

extern KIT_HIDDEN const unsigned long long ethash_kernel_image[];

static struct nadir_search_kernel kernel_of(const struct dag_shape *shape) {
    return (struct nadir_search_kernel){
        .name = shape->kernel,
        .block_threads = shape->block_threads,
        /* More may fit one program and not the next. */
        .max_blocks_per_sm = shape->l1_copies ? shape->sm_threads / shape->block_threads : 0,
        .shared_bytes = shape->l1_copies * (unsigned)sizeof(uint32_t[PROGPOW_L1_WORDS]),
    };
}

bool search_open(struct cuda_search *search, int ordinal, const struct dag_table *table) {
    struct nadir_search_queue *queue = &search->queue;
    search->table = table;
    search->shape = dag_shapes(table);
    struct nadir_search_kernel kernel = kernel_of(search->shape);
    char *ptx =
        table->progpow ? programs_generate(&queue->gpu, table->progpow, 0, search->shape) : NULL;
    kernel.image = table->progpow ? (const void *)ptx : ethash_kernel_image;
    const bool opened = kernel.image && nadir_search_queue_open(queue, ordinal, &kernel);
    free(ptx);
    search->most_blocks = queue->blocks;
    return opened;
}

void search_close(struct cuda_search *search) {
    programs_close(&search->programs);
    nadir_search_queue_close(&search->queue);
}

bool search_suits(const struct cuda_search *search, uint64_t height) {
    const struct progpow_table *progpow = search->table->progpow;
    return !progpow || programs_is_current(&search->programs, progpow_period(progpow, height));
}

static bool find_function(struct cuda_search *search, uint64_t height,
                          const struct dag_shape *shape) {
    const struct progpow_table *progpow = search->table->progpow;
    struct nadir_search_queue *queue = &search->queue;
    if (!progpow)
        return NADIR_GPU_CALL(&queue->gpu, cuModuleGetFunction, &queue->function, queue->gpu.module,
                              shape->kernel);
    if (!programs_switch(&search->programs, &queue->gpu, progpow, progpow_period(progpow, height),
                         shape))
        return false;
    queue->function = search->programs.current.function;
    return true;
}

bool search_switch(struct cuda_search *search, uint64_t height, const struct dag_shape *shape,
                   bool *too_small) {
    struct nadir_search_queue *queue = &search->queue;
    search->shape = shape;
    search->height = height;
    queue->kernel = kernel_of(shape);
    unsigned blocks = 0;
    if (!find_function(search, height, shape))
        return false;
    *too_small = !nadir_search_size_grid(&queue->gpu, queue->function, &queue->kernel, &blocks);
    if (*too_small)
        return false;
    queue->blocks = blocks < search->most_blocks ? blocks : search->most_blocks;
    return true;
}
