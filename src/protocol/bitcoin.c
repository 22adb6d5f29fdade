/* Bitcoin's descendants, and the few whose headers differ from its in a small way. */
#include <string.h>

#include "src/base/hex.h"
#include "src/protocol/parts/coinbase_job.h"
#include "src/protocol/parts/getwork.h"
#include "src/protocol/parts/stratum_v1.h"
#include "src/protocol/parts/template.h"

enum { MAX_BRANCHES = 64 };

struct bitcoin_form {
    struct v1_form v1;
    uint32_t time_offset;
    /* Further roots, which mining.notify has as one more parameter after the previous hash. */
    uint32_t roots_offset, roots_bytes;
    bool roots_are_optional;
};

/* BIP 34 puts the height first in the coinbase's script, after the version, one input, its empty
 * outpoint and the script's length. Returns 0 for any other layout. */
static uint64_t read_height(const uint8_t *coinbase, size_t length) {
    enum { SCRIPT = 42, MAX_HEIGHT_BYTES = 4 };
    const size_t bytes = length > SCRIPT ? coinbase[SCRIPT] : SIZE_MAX;
    uint64_t height = 0;
    if (bytes <= MAX_HEIGHT_BYTES && length > SCRIPT + bytes)
        memcpy(&height, coinbase + SCRIPT + 1, bytes);
    return height;
}

static bool read_branches(struct bytes *branches, const json_t *list) {
    if (!json_is_array(list) || json_array_size(list) > MAX_BRANCHES)
        return false;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!hex_decode(text_at(list, i), bytes_extend(branches, NADIR_HASH_BYTES),
                        NADIR_HASH_BYTES))
            return false;
    return true;
}

static bool take_roots(const struct bitcoin_form *form, struct job *job, json_t *params) {
    enum { ROOTS = NOTIFY_PREVIOUS + 1 };
    if (form->roots_bytes == 0 ||
        (form->roots_are_optional && json_is_array(json_array_get(params, NOTIFY_BRANCHES))))
        return true;
    return v1_read_words(text_at(params, ROOTS), job->header + form->roots_offset,
                         form->roots_bytes) &&
           json_array_remove(params, ROOTS) == 0;
}

static const char *read_job(const struct family *family, struct job *job, json_t *params,
                            const struct extranonce *extranonce) {
    const struct bitcoin_form *form = family->details;
    struct coinbase_job *own = (struct coinbase_job *)job;
    job->apply_roll = coinbase_job_apply_roll;
    job->free_parts = coinbase_job_free_parts;
    own->time_offset = form->time_offset;
    memcpy(job->header + HEADER_PREVIOUS, job->previous_block, NADIR_HASH_BYTES);
    if (!take_roots(form, job, params))
        return "root after the previous hash";
    if (!v1_read_coinbase(&own->coinbase, params, extranonce))
        return "coinbase";
    const size_t first_half = strlen(text_at(params, NOTIFY_COINBASE1)) / 2;
    job->height = read_height(own->coinbase.data, first_half);
    job->extranonce_bytes = extranonce->own_bytes;
    own->extranonce_offset = first_half + extranonce->prefix_bytes;
    if (!read_branches(&own->branches, json_array_get(params, NOTIFY_BRANCHES)))
        return "merkle branch";
    if (!hex_decode_reversed(text_at(params, NOTIFY_VERSION), job->header + HEADER_VERSION, 4))
        return "version";
    if (!hex_decode_reversed(text_at(params, NOTIFY_BITS), job->header + family->bits_offset, 4))
        return "bits";
    return NULL;
}

static size_t write_extranonce2(const struct job *job, struct roll roll,
                                uint8_t out[MAX_EXTRANONCE_BYTES]) {
    job_write_extranonce(job, roll, out);
    return job->extranonce_bytes;
}

#define V1(rolls_version) \
    .v1 = {sizeof(struct coinbase_job), read_job, write_extranonce2, rolls_version}
#define HEADER(length, nonce) \
    .header = {.bytes = (length), .nonce_offset = (nonce), .nonce_bytes = 4}

static const struct bitcoin_form usual_form = {V1(true), .time_offset = HEADER_TIME};

const struct family bitcoin_family = {
    .name = "bitcoin",
    HEADER(HEADER_BYTES, HEADER_NONCE),
    .bits_offset = HEADER_BITS,
    .dialects = {&stratum_v1},
    .node = &template_protocol,
    .getwork = &getwork_protocol,
    .details = &usual_form,
};

const struct family feathercoin_family = {
    .name = "feathercoin",
    HEADER(HEADER_BYTES, HEADER_NONCE),
    .bits_offset = HEADER_BITS,
    .dialects = {&stratum_v1},
    .node = &template_protocol,
    .getwork = &unswapped_getwork_protocol,
    .details = &usual_form,
};

/* The hash overwrites half of the version, so rolling it would repeat work. */
const struct family zr5_family = {
    .name = "zr5",
    HEADER(HEADER_BYTES, HEADER_NONCE),
    .bits_offset = HEADER_BITS,
    .dialects = {&stratum_v1},
    .details = &(const struct bitcoin_form){V1(false), .time_offset = HEADER_TIME},
};

const struct family phi2_family = {
    .name = "phi2",
    HEADER(144, HEADER_NONCE),
    .bits_offset = HEADER_BITS,
    .dialects = {&stratum_v1},
    .details = &(const struct bitcoin_form){V1(false), .time_offset = HEADER_TIME,
                                            .roots_offset = HEADER_BYTES, .roots_bytes = 64,
                                            .roots_are_optional = true},
};

const struct family lbry_family = {
    .name = "lbry",
    HEADER(112, 108),
    .bits_offset = 104,
    .dialects = {&stratum_v1},
    .details = &(const struct bitcoin_form){V1(false), .time_offset = 100, .roots_offset = 68,
                                            .roots_bytes = 32},
};
