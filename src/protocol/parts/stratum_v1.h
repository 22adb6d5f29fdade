/* Stratum V1, in which the miner builds the header from parts that the pool sends. */
#ifndef NADIR_PROTOCOL_PARTS_STRATUM_V1_H
#define NADIR_PROTOCOL_PARTS_STRATUM_V1_H

#include "src/protocol/core/stratum_session.h"

/* The parameters of mining.notify. */
enum notify_field {
    NOTIFY_ID,
    NOTIFY_PREVIOUS,
    NOTIFY_COINBASE1,
    NOTIFY_COINBASE2,
    NOTIFY_BRANCHES,
    NOTIFY_VERSION,
    NOTIFY_BITS,
    NOTIFY_TIME,
    NOTIFY_CLEAN
};

/* The bytes that tell one miner's work from another's. */
struct extranonce {
    uint8_t prefix[MAX_EXTRANONCE_BYTES]; /* extranonce1, which the pool sets */
    size_t prefix_bytes;
    size_t own_bytes; /* the length of extranonce2, which the miner rolls */
};

/* How a family makes a header of those parameters. Its `details` begin with this. */
struct v1_form {
    size_t job_bytes; /* of its struct of a job */
    /* Fills in a job that has its name and previous block. Returns the name of the field that is
     * malformed, or NULL. It may remove parameters of its own, so that the rest line up. */
    const char *(*read_job)(const struct family *family, struct job *job, json_t *params,
                            const struct extranonce *extranonce);
    /* Writes what mining.submit gives as extranonce2, and returns its length. */
    size_t (*write_extranonce2)(const struct job *job, struct roll roll,
                                uint8_t out[MAX_EXTRANONCE_BYTES]);
    bool may_roll_version;
};

extern const struct dialect stratum_v1;

/* Appends both halves of the coinbase with the extranonces between them, extranonce2 as zeros. */
bool v1_read_coinbase(struct bytes *coinbase, const json_t *params,
                      const struct extranonce *extranonce);
/* Decodes hex in which the bytes of each 4-byte word are reversed, as V1 sends hashes. */
bool v1_read_words(const char *hex, uint8_t *out, size_t length);

#endif
