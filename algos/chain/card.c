#include "algos/chain/card.h"

#include <stdio.h>
#include <stdlib.h>

enum { SLOTS_PER_SM = 1 << 15 }; /* so that a launch far outlasts its start and its reduction */

static const char *const FORM_NAMES[STAGE_FORMS] = {"of_headers", "of_messages",
                                                    "of_last_messages"};

bool card_open(struct card *card, struct nadir_search_queue *queue) {
    struct nadir_gpu *gpu = &queue->gpu;
    card->queue = queue;
    card->capacity = queue->sms * SLOTS_PER_SM;
    return NADIR_GPU_CALL(gpu, cuMemAlloc, &card->slots,
                          (size_t)card->capacity * STAGE_SLOT_BYTES) &&
           NADIR_GPU_CALL(gpu, cuMemAlloc, &card->unread_result,
                          sizeof(struct nadir_search_result));
}

static bool find_kernels(struct card *card, struct card_stage *loaded) {
    const struct stage *stage = loaded->stage;
    char name[64];
    const struct nadir_search_kernel kernel = {
        .name = name,
        .block_threads = stage->cuda_block_threads,
        .max_blocks_per_sm = stage->cuda_max_blocks_per_sm,
        .shared_bytes = stage->cuda_shared_bytes,
        .scratch_bytes = stage->cuda_scratch_bytes,
    };
    const unsigned adders = stage->can_multiply ? ADDERS : 1;
    for (enum stage_form form = 0; form < STAGE_FORMS; form++) {
        for (enum card_adder adder = 0; stage_has_form(stage, form) && adder < adders; adder++) {
            snprintf(name, sizeof name, "%s_%s%s", stage->name, FORM_NAMES[form],
                     adder == ADDER_MULTIPLY ? "_multiply" : "");
            if (!nadir_search_queue_load(card->queue, loaded->module, &kernel,
                                         &loaded->kernels[form][adder]))
                return false;
        }
    }
    return true;
}

static bool upload_tables(struct nadir_gpu *gpu, struct card_stage *loaded) {
    const size_t bytes = loaded->stage->table_bytes;
    if (bytes == 0)
        return true;
    loaded->host_tables = stage_make_tables(loaded->stage);
    return nadir_gpu_check(gpu, "malloc",
                           loaded->host_tables ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY) &&
           NADIR_GPU_CALL(gpu, cuMemAlloc, &loaded->tables, bytes) &&
           NADIR_GPU_CALL(gpu, cuMemcpyHtoDAsync, loaded->tables, loaded->host_tables, bytes,
                          gpu->stream);
}

struct card_stage *card_load(struct card *card, const struct stage *stage) {
    struct nadir_gpu *gpu = &card->queue->gpu;
    for (size_t i = 0; i < card->stage_count; i++)
        if (card->stages[i].stage == stage)
            return &card->stages[i];
    if (card->stage_count == STAGES_PER_CHAIN) {
        snprintf(gpu->error, sizeof gpu->error, "too many different stages");
        return NULL;
    }
    struct card_stage *loaded = &card->stages[card->stage_count++];
    loaded->stage = stage;
    const bool ready = NADIR_GPU_CALL(gpu, cuModuleLoadData, &loaded->module, stage->cuda_image) &&
                       find_kernels(card, loaded) && upload_tables(gpu, loaded);
    return ready ? loaded : NULL;
}

void card_take_header(const struct card_stage *loaded, struct stage_job *job, const uint8_t *header,
                      size_t length) {
    job->tables = loaded->host_tables;
    stage_take_header(loaded->stage, job, header, length);
}

bool card_launch(struct card *card, const struct card_stage *loaded, const struct card_run *run) {
    const struct nadir_loaded_kernel *kernel = &loaded->kernels[run->form][loaded->adder];
    struct nadir_search_range range = run->range;
    if (!run->result)
        range.bound = 0;
    const struct stage_launch launch = {
        .slots = card->slots + run->offset * card->capacity,
        .list = run->list,
        .scratch = kernel->scratch,
        .capacity = card->capacity,
        .stored_bytes = (uint32_t)run->stored_bytes,
    };
    run->job->one = 1;
    run->job->tables = (const void *)loaded->tables; /* NOLINT(performance-no-int-to-ptr) */
    return nadir_search_queue_launch(card->queue, kernel, &range,
                                     run->result ? run->result : card->unread_result, &launch,
                                     run->job);
}

void card_close(struct card *card) {
    struct nadir_search_queue *queue = card->queue;
    nadir_search_queue_free(queue, &card->slots);
    nadir_search_queue_free(queue, &card->unread_result);
    for (struct card_stage *loaded = card->stages; loaded < card->stages + card->stage_count;
         loaded++) {
        for (enum stage_form form = 0; form < STAGE_FORMS; form++)
            for (enum card_adder adder = 0; adder < ADDERS; adder++)
                nadir_search_queue_free(queue, &loaded->kernels[form][adder].scratch);
        nadir_search_queue_free(queue, &loaded->tables);
        free(loaded->host_tables);
        if (loaded->module)
            queue->gpu.cuModuleUnload(loaded->module);
    }
}
