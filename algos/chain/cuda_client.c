/* Runs a chain as one launch a step, on as many nonces at a time as the card has slots. */
#include <stdio.h>

#include "algos/chain/card.h"
#include "algos/chain/program.h"
#include "algos/runtime/cuda_client.h"
#include "algos/runtime/variants.h"

enum { THREADS_PER_SM = 1024, HEADER_ATTEMPTS = 64 };

extern KIT_HIDDEN const unsigned long long routing_image[];

struct cuda_chain {
    struct cuda_engine engine;
    struct card card;
    CUfunction fork_kernel, list_kernel;
    CUdeviceptr ways, list;

    struct program program;
    struct stage_job job;
    const struct card_stage *of_step[PROGRAM_MAX_STEPS];
    const struct stage *timed_alone; /* if not NULL, only its steps run */
};

static bool plan(struct nadir_session *session, const uint8_t *header) {
    struct cuda_chain *state = session->state;
    const struct program *program = &state->program;
    if (!program_build(&state->program, session->engine->recipe, header))
        return runtime_fail(session, "%s", program->error);
    for (size_t i = 0; i < program->step_count; i++) {
        const struct stage *stage = program->steps[i].stage;
        struct card_stage *loaded = stage ? card_load(&state->card, stage) : NULL;
        if (stage && !loaded)
            return runtime_gpu_failed(session);
        state->of_step[i] = loaded;
    }
    card_take_header(state->of_step[0], &state->job, program->header, program->header_bytes);
    return true;
}

static bool open_routing(struct cuda_chain *state) {
    struct nadir_gpu *gpu = &state->engine.queue.gpu;
    const size_t capacity = state->card.capacity;
    return NADIR_GPU_CALL(gpu, cuModuleGetFunction, &state->fork_kernel, gpu->module,
                          "chain_fork") &&
           NADIR_GPU_CALL(gpu, cuModuleGetFunction, &state->list_kernel, gpu->module,
                          "chain_list") &&
           NADIR_GPU_CALL(gpu, cuMemAlloc, &state->ways, capacity) &&
           NADIR_GPU_CALL(gpu, cuMemAlloc, &state->list, sizeof(uint32_t) * (1 + capacity));
}

static bool open_chain(struct nadir_session *session) {
    struct cuda_chain *state = session->state;
    struct nadir_search_queue *queue = &state->engine.queue;
    if (!nadir_search_queue_open(queue, session->device, routing_image) ||
        !card_open(&state->card, queue) || !open_routing(state))
        return runtime_gpu_failed(session);
    queue->chunk_nonces = state->card.capacity;
    session->granule = queue->sms * THREADS_PER_SM;
    return plan(session, NULL);
}

static bool begin(struct nadir_session *session, const struct nadir_batch *batch,
                  bool is_new_work) {
    return !is_new_work || plan(session, batch->work->header);
}

/* The place of the stage's first step, or the number of steps if it has none. */
static size_t first_step_of(const struct program *program, const struct stage *stage) {
    size_t i = 0;
    while (i < program->step_count && program->steps[i].stage != stage)
        i++;
    return i;
}

/* Counts through the chain's stages that have both adders. Returns NULL past the last. */
static const struct stage *stage_of_part(const struct nadir_chain *chain, uint32_t part) {
    struct program program;
    if (!program_build(&program, chain, NULL))
        return NULL;
    for (size_t i = 0; i < program.step_count; i++) {
        const struct stage *stage = program.steps[i].stage;
        if (stage && stage->can_multiply && first_step_of(&program, stage) == i && part-- == 0)
            return stage;
    }
    return NULL;
}

/* An order that the header picks may leave the stage out. */
static bool find_header_with(const struct nadir_chain *chain, const struct stage *stage,
                             uint8_t header[NADIR_MAX_HEADER_BYTES]) {
    for (size_t attempt = 0; attempt < HEADER_ATTEMPTS; attempt++) {
        for (size_t i = 0; i < NADIR_MAX_HEADER_BYTES; i++)
            header[i] = (uint8_t)(167 * i + 13 * attempt);
        struct program program;
        if (program_build(&program, chain, header) &&
            first_step_of(&program, stage) < program.step_count)
            return true;
    }
    return false;
}

bool nadir_chain_cuda_list_candidate(const struct nadir_engine *engine, uint32_t index,
                                     struct nadir_candidate *candidate) {
    const struct nadir_chain *chain = engine->recipe;
    const struct stage *stage = stage_of_part(chain, index / ADDERS);
    if (!stage)
        return false;
    snprintf(candidate->name, sizeof candidate->name, "%s%s", stage->name,
             index % ADDERS == ADDER_MULTIPLY ? "-multiply" : "");
    candidate->part = index / ADDERS;
    candidate->has_header = chain->reorder && find_header_with(chain, stage, candidate->header);
    return true;
}

bool nadir_chain_cuda_use_candidate(struct nadir_session *session, uint32_t index, bool alone) {
    struct cuda_chain *state = session->state;
    const struct stage *stage = stage_of_part(session->engine->recipe, index / ADDERS);
    struct card_stage *loaded = card_load(&state->card, stage);
    if (!loaded)
        return runtime_gpu_failed(session);
    loaded->adder = index % ADDERS;
    state->timed_alone = alone ? stage : NULL;
    return true;
}

static bool launch_routing(struct nadir_gpu *gpu, CUfunction kernel, uint32_t slots,
                           uint32_t slots_per_thread, void **arguments) {
    const uint32_t blocks = (slots - 1) / (ROUTING_BLOCK_THREADS * slots_per_thread) + 1;
    return NADIR_GPU_CALL(gpu, cuLaunchKernel, kernel, blocks, 1, 1, ROUTING_BLOCK_THREADS, 1, 1, 0,
                          gpu->stream, arguments, NULL);
}

static bool fork_slots(struct cuda_chain *state, struct fork fork, uint32_t count) {
    return launch_routing(&state->engine.queue.gpu, state->fork_kernel, count, 1,
                          (void *[]){&state->card.slots, &state->ways, &count, &fork});
}

static bool list_slots(struct cuda_chain *state, uint32_t ways, uint32_t count) {
    struct nadir_gpu *gpu = &state->engine.queue.gpu;
    return NADIR_GPU_CALL(gpu, cuMemsetD8Async, state->list, 0, sizeof count, gpu->stream) &&
           launch_routing(gpu, state->list_kernel, count, ROUTING_SLOTS_PER_THREAD,
                          (void *[]){&state->ways, &state->list, &count, &ways});
}

static bool run_chunk(void *context, const struct nadir_search_range *range, CUdeviceptr result) {
    struct cuda_chain *state = context;
    const struct program *program = &state->program;
    bool launched = true;
    for (size_t i = 0; launched && i < program->step_count; i++) {
        const struct step *step = &program->steps[i];
        if (state->timed_alone && step->stage != state->timed_alone)
            continue;
        const bool is_last = i + 1 == program->step_count;
        const uint32_t ways = state->timed_alone ? 0 : step->ways;
        const struct card_run run = {
            .form = step->form,
            .range = *range,
            .job = &state->job,
            .list = ways ? state->list : 0,
            .offset = step->offset,
            .stored_bytes = is_last ? 0 : step->stored_bytes,
            .result = is_last || state->timed_alone ? result : 0,
        };
        const bool is_listed = !ways || ways == step[-1].ways;
        if (!step->stage)
            launched = fork_slots(state, step->fork, range->count);
        else
            launched = (is_listed || list_slots(state, ways, range->count)) &&
                       card_launch(&state->card, state->of_step[i], &run);
    }
    return launched;
}

static void close_chain(void *context) {
    struct cuda_chain *state = context;
    nadir_search_queue_free(&state->engine.queue, &state->ways);
    nadir_search_queue_free(&state->engine.queue, &state->list);
    card_close(&state->card);
}

bool nadir_chain_cuda_open(struct nadir_session *session) {
    static const struct cuda_client client = {sizeof(struct cuda_chain), open_chain, begin,
                                              run_chunk, close_chain};
    return runtime_cuda_open(session, &client);
}

NADIR_CHAIN_EXPORT_ENGINE(cuda)
