/* Stages on one GPU: their kernels, and the slots that they all work on. Everything runs in order
 * on the queue's stream. A function that returns false leaves the reason in the queue's `gpu`. */
#ifndef NADIR_CHAIN_CARD_H
#define NADIR_CHAIN_CARD_H

#include "algos/chain/stage.h"
#include "cuda/search_queue.h"

/* How a kernel adds 64-bit words; see v64_add. */
enum card_adder { ADDER_PLAIN, ADDER_MULTIPLY, ADDERS };

struct card_stage {
    const struct stage *stage;
    CUmodule module;
    struct nadir_loaded_kernel kernels[STAGE_FORMS][ADDERS];
    enum card_adder adder; /* the one that is launched */
    CUdeviceptr tables;
    void *host_tables;
};

struct card {
    struct nadir_search_queue *queue;
    uint32_t capacity; /* slots */
    CUdeviceptr slots, unread_result;
    struct card_stage stages[STAGES_PER_CHAIN];
    size_t stage_count;
};

struct card_run {
    enum stage_form form;
    struct nadir_search_range range; /* of at most `capacity` nonces */
    struct stage_job *job;           /* for headers, after card_take_header */
    CUdeviceptr list;                /* as in struct stage_launch */
    size_t offset;                   /* of the message in its slot */
    size_t stored_bytes;
    CUdeviceptr result; /* a nadir_search_result, or 0 */
};

/* `card` starts as zeros, and the queue is open. Call card_close in either case. */
bool card_open(struct card *card, struct nadir_search_queue *queue);
/* Loads the stage unless it is loaded already. Returns NULL on failure. */
struct card_stage *card_load(struct card *card, const struct stage *stage);
void card_take_header(const struct card_stage *loaded, struct stage_job *job, const uint8_t *header,
                      size_t length);
bool card_launch(struct card *card, const struct card_stage *loaded, const struct card_run *run);
void card_close(struct card *card);

#endif
