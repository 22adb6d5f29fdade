/* Runs a chain as one launch a step. A batch larger than the card's slots goes in chunks, each with
 * a result of its own, so that the host never waits in between. */
#include <stdio.h>
#include <stdlib.h>

#include "algos/chain/card.h"
#include "algos/chain/program.h"
#include "algos/kit/batch.h"
#include "algos/kit/engine.h"

enum { THREADS_PER_SM = 1024, HEADER_ATTEMPTS = 64 };

extern KIT_HIDDEN const unsigned long long routing_image[];

struct flight {
    CUevent done;
    struct nadir_search_result *results; /* in mapped memory, one for each chunk */
    CUdeviceptr mapped_results;
    uint32_t room, chunks;
};

struct cuda_chain {
    struct card card;
    CUfunction fork_kernel, list_kernel;
    CUdeviceptr ways, list;
    struct flight flights[NADIR_SLOTS];

    struct program program;
    uint64_t serial;
    struct stage_job job;
    const struct card_stage *of_step[PROGRAM_MAX_STEPS];
    const struct stage *timed_alone; /* if not NULL, only its steps run */
};

static bool card_failed(struct nadir_session *session) {
    return kit_fail(session, ((struct cuda_chain *)session->state)->card.gpu.error);
}

static bool plan(struct nadir_session *session, const uint8_t *header) {
    struct cuda_chain *state = session->state;
    const struct program *program = &state->program;
    if (!program_build(&state->program, session->engine->recipe, header))
        return kit_fail(session, program->error);
    for (size_t i = 0; i < program->step_count; i++) {
        const struct stage *stage = program->steps[i].stage;
        struct card_stage *loaded = stage ? card_load(&state->card, stage) : NULL;
        if (stage && !loaded)
            return card_failed(session);
        state->of_step[i] = loaded;
    }
    card_take_header(state->of_step[0], &state->job, program->header, program->header_bytes);
    return true;
}

static bool open_routing(struct cuda_chain *state) {
    struct nadir_gpu *gpu = &state->card.gpu;
    const size_t capacity = state->card.capacity;
    return NADIR_GPU_CALL(gpu, cuModuleGetFunction, &state->fork_kernel, gpu->module,
                          "chain_fork") &&
           NADIR_GPU_CALL(gpu, cuModuleGetFunction, &state->list_kernel, gpu->module,
                          "chain_list") &&
           NADIR_GPU_CALL(gpu, cuMemAlloc, &state->ways, capacity) &&
           NADIR_GPU_CALL(gpu, cuMemAlloc, &state->list, sizeof(uint32_t) * (1 + capacity));
}

bool nadir_chain_cuda_open(struct nadir_session *session) {
    struct cuda_chain *state = session->state = calloc(1, sizeof *state);
    if (!state)
        return kit_fail(session, "out of memory");
    if (!card_open(&state->card, session->device, routing_image) || !open_routing(state))
        return card_failed(session);
    for (unsigned slot = 0; slot < NADIR_SLOTS; slot++)
        if (!NADIR_GPU_CALL(&state->card.gpu, cuEventCreate, &state->flights[slot].done,
                            CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING))
            return card_failed(session);
    session->granule = state->card.sms * THREADS_PER_SM;
    return plan(session, NULL);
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
        return card_failed(session);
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
    return launch_routing(&state->card.gpu, state->fork_kernel, count, 1,
                          (void *[]){&state->card.slots, &state->ways, &count, &fork});
}

static bool list_slots(struct cuda_chain *state, uint32_t ways, uint32_t count) {
    struct nadir_gpu *gpu = &state->card.gpu;
    return NADIR_GPU_CALL(gpu, cuMemsetD8Async, state->list, 0, sizeof count, gpu->stream) &&
           launch_routing(gpu, state->list_kernel, count, ROUTING_SLOTS_PER_THREAD,
                          (void *[]){&state->ways, &state->list, &count, &ways});
}

static bool run_chunk(struct cuda_chain *state, struct nadir_search_range range,
                      CUdeviceptr result) {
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
            .range = range,
            .job = &state->job,
            .list = ways ? state->list : 0,
            .offset = step->offset,
            .stored_bytes = is_last ? 0 : step->stored_bytes,
            .result = is_last || state->timed_alone ? result : 0,
        };
        const bool is_listed = !ways || ways == step[-1].ways;
        if (!step->stage)
            launched = fork_slots(state, step->fork, range.count);
        else
            launched = (is_listed || list_slots(state, ways, range.count)) &&
                       card_launch(&state->card, state->of_step[i], &run);
    }
    return launched;
}

static bool make_room(struct nadir_gpu *gpu, struct flight *flight) {
    if (flight->chunks <= flight->room)
        return true;
    if (flight->results)
        gpu->cuMemFreeHost(flight->results);
    flight->results = NULL;
    flight->room = 0;
    const uint32_t room = 2 * flight->chunks; /* allocating stalls the card */
    if (!NADIR_GPU_CALL(gpu, cuMemHostAlloc, (void **)&flight->results,
                        room * sizeof *flight->results, CU_MEMHOSTALLOC_DEVICEMAP))
        return false;
    flight->room = room;
    return NADIR_GPU_CALL(gpu, cuMemHostGetDevicePointer, &flight->mapped_results, flight->results,
                          0);
}

bool nadir_chain_cuda_start(struct nadir_session *session, unsigned slot,
                            const struct nadir_batch *batch) {
    struct cuda_chain *state = session->state;
    struct nadir_gpu *gpu = &state->card.gpu;
    struct flight *flight = &state->flights[slot];
    if (kit_is_new_work(&state->serial, batch->work) && !plan(session, batch->work->header))
        return false;
    const uint32_t capacity = state->card.capacity;
    flight->chunks = (batch->count - 1) / capacity + 1;
    bool launched = make_room(gpu, flight);
    for (uint32_t chunk = 0; launched && chunk < flight->chunks; chunk++) {
        const uint32_t done = chunk * capacity;
        struct nadir_search_range range = kit_range_of(batch);
        range.first_nonce += done;
        range.count = batch->count - done < capacity ? batch->count - done : capacity;
        launched =
            run_chunk(state, range, flight->mapped_results + chunk * sizeof *flight->results);
    }
    return (launched && NADIR_GPU_CALL(gpu, cuEventRecord, flight->done, gpu->stream)) ||
           card_failed(session);
}

/* `later` is of the range that begins `offset` nonces after that of `total`. */
static void merge(struct nadir_search_result *total, const struct nadir_search_result *later,
                  uint32_t offset) {
    if (later->min_score < total->min_score) {
        total->min_score = later->min_score;
        total->min_offset = later->min_offset + offset;
    }
    for (uint32_t i = 0; i < later->hit_count && total->hit_count < NADIR_SEARCH_MAX_HITS - i; i++)
        total->hits[total->hit_count + i] = later->hits[i] + offset;
    total->hit_count += later->hit_count;
}

bool nadir_chain_cuda_finish(struct nadir_session *session, unsigned slot,
                             struct nadir_outcome *outcome) {
    struct cuda_chain *state = session->state;
    struct flight *flight = &state->flights[slot];
    if (!NADIR_GPU_CALL(&state->card.gpu, cuEventSynchronize, flight->done))
        return card_failed(session);
    for (uint32_t chunk = 1; chunk < flight->chunks; chunk++)
        merge(&flight->results[0], &flight->results[chunk], chunk * state->card.capacity);
    kit_report(&flight->results[0], outcome);
    return true;
}

void nadir_chain_cuda_close(struct nadir_session *session) {
    struct cuda_chain *state = session->state;
    if (!state)
        return;
    struct nadir_gpu *gpu = &state->card.gpu;
    if (gpu->stream)
        gpu->cuStreamSynchronize(gpu->stream);
    for (struct flight *flight = state->flights; flight < state->flights + NADIR_SLOTS; flight++) {
        if (flight->done)
            gpu->cuEventDestroy(flight->done);
        if (flight->results)
            gpu->cuMemFreeHost(flight->results);
    }
    card_free(&state->card, state->ways);
    card_free(&state->card, state->list);
    card_close(&state->card);
    free(state);
}
