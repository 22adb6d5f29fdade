/* A job of Bitcoin's kind, in which the miner puts an extranonce into the coinbase transaction and
 * works out the merkle root. Numbers in the header are little-endian, as on every CPU that nadir
 * builds for. */
#ifndef NADIR_PROTOCOL_PARTS_COINBASE_JOB_H
#define NADIR_PROTOCOL_PARTS_COINBASE_JOB_H

#include "src/job/job.h"

/* Offsets in Bitcoin's header. */
enum {
    HEADER_VERSION = 0,
    HEADER_PREVIOUS = 4,
    HEADER_MERKLE_ROOT = 36,
    HEADER_TIME = 68,
    HEADER_BITS = 72,
    HEADER_NONCE = 76,
    HEADER_BYTES = 80,
};

struct coinbase_job {
    struct job job;
    uint32_t time_offset; /* in the header */
    struct bytes coinbase;
    size_t extranonce_offset; /* in the coinbase */
    struct bytes branches;    /* the coinbase's path up the merkle tree */
};

/* These serve as such a job's `apply_roll` and `free_parts`. */
void coinbase_job_apply_roll(const struct job *job, struct roll roll, uint8_t *header);
void coinbase_job_free_parts(struct job *job);

/* Folds one branch into the root, by the module's own step or else by SHA-256d. */
void merkle_step(const struct algo *algo, uint8_t root[NADIR_HASH_BYTES],
                 const uint8_t branch[NADIR_HASH_BYTES]);

uint32_t header_version(const uint8_t *header);
/* Tells the job the previous block and the block's target, from a header of Bitcoin's own. */
void job_learn_from_header(struct job *job);

#endif
