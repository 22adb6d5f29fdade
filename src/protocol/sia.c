/* Sia's pools, in the form of Stratum V1 that ccminer speaks. Their "coinbase" is the finished
 * merkle root, and then the pool's half of the nonce's upper 32 bits. The miner rolls the other
 * half as its extranonce. */
#include <openssl/buffer.h>
#include <string.h>

#include "src/protocol/parts/stratum_v1.h"

enum { HALF_BYTES = 2 };

/* Offsets in the header. */
enum {
    PREVIOUS_AT = 0,
    NONCE_AT = 32,
    OWN_HALF_AT = 36,
    POOLS_HALF_AT = 38,
    TIME_AT = 40,
    MERKLE_ROOT_AT = 48,
    SIA_HEADER_BYTES = 80,
};

static void apply_roll(const struct job *job, struct roll roll, uint8_t *header) {
    job_write_extranonce(job, roll, header + OWN_HALF_AT);
    memcpy(header + TIME_AT, &roll.time, sizeof roll.time);
}

static const char *read_job(const struct family *family, struct job *job, json_t *params,
                            const struct extranonce *extranonce) {
    (void)family;
    struct bytes coinbase = {0};
    const bool whole = v1_read_coinbase(&coinbase, params, extranonce) &&
                       coinbase.length >= NADIR_HASH_BYTES + HALF_BYTES;
    if (whole) {
        memcpy(job->header + MERKLE_ROOT_AT, coinbase.data, NADIR_HASH_BYTES);
        BUF_reverse(job->header + POOLS_HALF_AT, coinbase.data + NADIR_HASH_BYTES, HALF_BYTES);
    }
    bytes_free(&coinbase);
    /* Each word's bytes have been reversed already, so this leaves the words in reverse order. */
    BUF_reverse(job->header + PREVIOUS_AT, job->previous_block, NADIR_HASH_BYTES);
    job->extranonce_bytes = HALF_BYTES;
    job->apply_roll = apply_roll;
    return whole ? NULL : "coinbase";
}

static size_t write_extranonce2(const struct job *job, struct roll roll,
                                uint8_t out[MAX_EXTRANONCE_BYTES]) {
    job_write_extranonce(job, roll, out);
    BUF_reverse(out, NULL, HALF_BYTES);
    return HALF_BYTES;
}

const struct family sia_family = {
    .name = "sia",
    .header = {.bytes = SIA_HEADER_BYTES, .nonce_offset = NONCE_AT, .nonce_bytes = 4},
    .dialects = {&stratum_v1},
    .details = &(const struct v1_form){sizeof(struct job), read_job, write_extranonce2, false},
};
