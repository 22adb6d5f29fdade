/* Decred's pools speak Stratum V1, but finish the merkle root themselves. The two halves of their
 * "coinbase" are the parts of the header around its extra data, which holds extranonce1. A share
 * returns only that much of the extra data, so the miner can roll nothing but the time. */
#include <string.h>

#include "src/base/hex.h"
#include "src/protocol/parts/stratum_v1.h"

/* Offsets in the header. */
enum {
    VERSION_AT = 0,
    PREVIOUS_AT = 4,
    FIRST_HALF_AT = 36,
    BITS_AT = 116,
    HEIGHT_AT = 128,
    TIME_AT = 136,
    NONCE_AT = 140,
    EXTRA_DATA_AT = 144,
    SECOND_HALF_AT = 176,
    DECRED_HEADER_BYTES = 180,
};

struct decred_job {
    struct job job;
    size_t extranonce1_bytes;
};

static void apply_roll(const struct job *job, struct roll roll, uint8_t *header) {
    (void)job;
    memcpy(header + TIME_AT, &roll.time, sizeof roll.time);
}

static const char *read_job(const struct family *family, struct job *job, json_t *params,
                            const struct extranonce *extranonce) {
    (void)family;
    struct bytes first = {0};
    struct bytes second = {0};
    const bool whole = hex_append(&first, text_at(params, NOTIFY_COINBASE1)) &&
                       hex_append(&second, text_at(params, NOTIFY_COINBASE2)) &&
                       first.length >= EXTRA_DATA_AT - FIRST_HALF_AT && second.length >= 4;
    if (whole) { /* the time and the nonce stay zero, since neither is part of the job */
        memcpy(job->header + FIRST_HALF_AT, first.data, TIME_AT - FIRST_HALF_AT);
        memcpy(job->header + SECOND_HALF_AT, second.data + second.length - 4, 4);
    }
    bytes_free(&first);
    bytes_free(&second);
    if (!whole)
        return "coinbase";
    memcpy(job->header + PREVIOUS_AT, job->previous_block, NADIR_HASH_BYTES);
    memcpy(job->header + EXTRA_DATA_AT, extranonce->prefix, extranonce->prefix_bytes);
    ((struct decred_job *)job)->extranonce1_bytes = extranonce->prefix_bytes;
    memcpy(&job->height, job->header + HEIGHT_AT, 4);
    job->apply_roll = apply_roll;
    return hex_decode(text_at(params, NOTIFY_VERSION), job->header + VERSION_AT, 4) ? NULL
                                                                                    : "version";
}

static size_t write_extranonce2(const struct job *job, struct roll roll,
                                uint8_t out[MAX_EXTRANONCE_BYTES]) {
    (void)roll;
    const size_t length = ((const struct decred_job *)job)->extranonce1_bytes;
    memcpy(out, job->header + EXTRA_DATA_AT, length);
    return length;
}

const struct family decred_family = {
    .name = "decred",
    .header = {.bytes = DECRED_HEADER_BYTES, .nonce_offset = NONCE_AT, .nonce_bytes = 4},
    .bits_offset = BITS_AT,
    .dialects = {&stratum_v1},
    .details =
        &(const struct v1_form){sizeof(struct decred_job), read_job, write_extranonce2, false},
};
