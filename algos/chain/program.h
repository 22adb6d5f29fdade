/* A chain's text and one header, turned into the steps that every back end follows. */
#ifndef NADIR_CHAIN_PROGRAM_H
#define NADIR_CHAIN_PROGRAM_H

#include "algos/chain/chain.h"
#include "algos/chain/routing.h"
#include "algos/chain/stage.h"

enum { PROGRAM_MAX_STEPS = 160 };

struct step {
    const struct stage *stage; /* NULL: the step gives each nonce its way, by `fork` */
    struct fork fork;
    enum stage_form form;
    uint32_t ways;        /* a bit for each way whose nonces take the step; 0: all do */
    uint8_t offset;       /* of the message in its slot */
    uint8_t stored_bytes; /* the digest's, with any padding */
};

/* The last step is a stage that all nonces take. */
struct program {
    struct step steps[PROGRAM_MAX_STEPS];
    size_t step_count;
    uint8_t header[STAGE_MAX_HEADER_BYTES];
    size_t header_bytes;
    char error[NADIR_ERROR_BYTES];
};

/* Without a header, the items run as they are listed, which shows every stage and every mistake. */
bool program_build(struct program *program, const struct nadir_chain *chain, const uint8_t *header);

/* On one slot, by the stage's reference. */
void program_run_plainly(const struct program *program, const struct step *step, uint32_t nonce,
                         uint8_t slot[STAGE_SLOT_BYTES]);

/* Defines the rest of a back end's functions of chain.h, which are the runtime's. */
#define NADIR_CHAIN_EXPORT_ENGINE(backend)                                            \
    bool nadir_chain_##backend##_start(struct nadir_session *session, unsigned slot,  \
                                       const struct nadir_batch *batch) {             \
        return runtime_##backend##_start(session, slot, batch);                       \
    }                                                                                 \
    bool nadir_chain_##backend##_finish(struct nadir_session *session, unsigned slot, \
                                        struct nadir_outcome *outcome) {              \
        return runtime_##backend##_finish(session, slot, outcome);                    \
    }                                                                                 \
    void nadir_chain_##backend##_close(struct nadir_session *session) {               \
        runtime_##backend##_close(session);                                           \
    }

#endif
