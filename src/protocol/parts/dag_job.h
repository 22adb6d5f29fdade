/* Jobs of Ethash and its relatives: a finished header hash, a height that selects the dataset, and
 * 64-bit nonces. Hashes go over the wire in the order of their bytes, with or without "0x". */
#ifndef NADIR_PROTOCOL_PARTS_DAG_JOB_H
#define NADIR_PROTOCOL_PARTS_DAG_JOB_H

#include "src/base/hex.h"
#include "src/job/job.h"

enum { NONCE_DIGITS = 16, MAX_PREFIX_DIGITS = 14 };

/* The top hex digits of every nonce, with which a pool keeps its miners apart. Zero is none. */
struct nonce_prefix {
    uint64_t first_nonce;
    unsigned digits;
};

/* Lower case, at full width, and without "0x". */
struct dag_share_text {
    char nonce[NONCE_DIGITS + 1];
    char header[HEX_SIZE(NADIR_HASH_BYTES)];
    char mix[HEX_SIZE(NADIR_HASH_BYTES)];
};

/* Whether the module names this `dialect`, and has the header and the epochs that go with it. */
bool has_dag_header(const struct algo *algo, const char *dialect);
/* KawPow's and FiroPoW's pools speak alike, though their nodes do not. */
bool has_kawpow_header(const struct algo *algo);

/* What follows any "0x". NULL unless the value is a string of hex digits. */
const char *digits_of(const json_t *value);

/* A missing or null value is no prefix. */
bool nonce_prefix_read(struct nonce_prefix *prefix, const json_t *value);

/* A job over the nonces under the prefix. With none it starts at `random`, or rigs with one header
 * would repeat each other. The ledger knows a resent job only if `random` is the same again. */
struct job *dag_job_new(const struct algo *algo, struct nonce_prefix prefix, uint64_t random);

bool dag_job_read_header(struct job *job, const json_t *value, struct problem *problem);
bool dag_job_read_target(struct job *job, const json_t *value, struct problem *problem);
/* Takes an integer, or a string of digits in that base. */
bool dag_job_read_height(struct job *job, const struct algo *algo, const json_t *value, int base,
                         struct problem *problem);
/* Checks the seed against the height, or, if that is missing or null, finds the seed's epoch. */
bool dag_job_read_epoch(struct job *job, const struct algo *algo, const json_t *seed,
                        const json_t *height, int base, struct problem *problem);

struct dag_share_text dag_share_text(const struct job *job, const struct share *share);

#endif
