/* The block that a job builds on. */
#ifndef NADIR_JOB_CHAIN_TIP_H
#define NADIR_JOB_CHAIN_TIP_H

#include "src/job/job.h"

/* A struct of zeros is no tip, and equals no other. */
struct chain_tip {
    bool known;
    uint8_t previous_block[NADIR_HASH_BYTES];
    uint64_t height; /* used in its place where a job does not show the previous block */
};

struct chain_tip chain_tip_of(const struct job *job);
bool is_same_tip(struct chain_tip a, struct chain_tip b);

/* Returns true if the job begins a new block, and then logs "ALGO block H, diff D". */
bool follow_chain(struct chain_tip *tip, const struct job *job);

#endif
