/* A job is a family of headers: one for each extranonce, version and time it may be rolled to. */
#ifndef NADIR_JOB_JOB_H
#define NADIR_JOB_JOB_H

#include <jansson.h>

#include "src/base/memory.h"
#include "src/job/layout.h"

enum { MAX_EXTRANONCE_BYTES = 32 };

/* Picks one header of a job. */
struct roll {
    uint64_t extranonce;
    uint32_t time;
    uint32_t version_bits; /* set in the job's own version */
};

struct job {
    const struct header_layout *layout; /* NULL if the header has no known fields */
    uint8_t header[NADIR_MAX_HEADER_BYTES];
    uint8_t target[NADIR_HASH_BYTES];
    uint8_t probe_target[NADIR_HASH_BYTES]; /* easier, to try the pool's factor; zero for none */
    uint8_t block_target[NADIR_HASH_BYTES]; /* of a header without bits; zero if unknown */
    double difficulty_scale;                /* what the source calls Bitcoin's difficulty 1 */
    double difficulty_factor;               /* by which a share's difficulty is higher still */
    uint64_t height;                        /* 0 if unknown */
    bool height_is_epoch_start;             /* the source gave only a seed */
    uint64_t first_nonce, last_nonce;
    bool exact_minimum; /* settle ties for a batch's minimum by all 256 bits */

    /* With no coinbase the header is final, and the rest of this group is unused. */
    struct bytes coinbase;
    size_t extranonce_offset, extranonce_bytes;
    struct bytes branches;
    uint32_t first_time, last_time;
    uint32_t version_mask; /* the bits that may be set (BIP 310); the header has them clear */

    json_t *origin; /* what the source needs in order to submit a share */
    uint64_t id;    /* set by the supervisor */
    uint64_t source_serial, connection_serial; /* where it came from, for its shares to go back */
};

struct share {
    uint64_t job_id;
    struct roll roll;
    uint64_t nonce;
    struct nadir_digest digest;
};

/* A job over every nonce. */
struct job *job_new(const struct algo *algo);
struct job *job_copy(const struct job *job);
void job_free(struct job *job);

/* The same for jobs that hash the same, whatever their names, targets and times. */
void job_fingerprint(const struct job *job, uint8_t fingerprint[NADIR_HASH_BYTES]);
uint32_t job_version(const struct job *job);

/* Sets the header's time, and lets it roll forward by as much as pools and nodes accept. */
void job_set_time(struct job *job, uint32_t time);
uint64_t job_last_extranonce(const struct job *job);
void job_write_extranonce(const struct job *job, struct roll roll, uint8_t *out);
void job_write_header(const struct job *job, const struct algo *algo, struct roll roll,
                      uint8_t header[NADIR_MAX_HEADER_BYTES]);

/* Gives the job the targets of a copy of it. */
void job_retarget(struct job *job, const struct job *copy);
/* What the workers look for. */
const uint8_t *job_search_target(const struct job *job);
bool meets_target(const struct job *job, const struct share *share);

/* Of a hash or a target, in the unit of the job's source. */
double job_difficulty(const struct job *job, const uint8_t number[NADIR_HASH_BYTES]);

void job_set_block_target(struct job *job, const uint8_t target[NADIR_HASH_BYTES]);
/* False if none was set and the header has no usable bits. */
bool job_block_target(const struct job *job, uint8_t target[NADIR_HASH_BYTES]);

#endif
