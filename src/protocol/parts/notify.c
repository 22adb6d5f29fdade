#include "src/protocol/parts/notify.h"

#include <openssl/buffer.h>
#include <string.h>

#include "src/base/hex.h"
#include "src/protocol/core/message.h"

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

/* BIP 34 puts the height first in the coinbase's script, after the version, one input, its empty
 * outpoint and the script's length. Returns 0 for any other layout. */
static uint64_t read_height(const struct bytes *coinbase) {
    enum { SCRIPT = 42, MAX_HEIGHT_BYTES = 4 };
    const size_t bytes = coinbase->length > SCRIPT ? coinbase->data[SCRIPT] : SIZE_MAX;
    uint64_t height = 0;
    if (bytes <= MAX_HEIGHT_BYTES && coinbase->length > SCRIPT + bytes)
        memcpy(&height, coinbase->data + SCRIPT + 1, bytes);
    return height;
}

static bool read_coinbase(struct job *job, const json_t *params,
                          const struct extranonce *extranonce) {
    if (!hex_append(&job->coinbase, text_at(params, NOTIFY_COINBASE1)))
        return false;
    job->height = read_height(&job->coinbase);
    bytes_append(&job->coinbase, extranonce->prefix, extranonce->prefix_bytes);
    job->extranonce_offset = job->coinbase.length;
    job->extranonce_bytes = extranonce->own_bytes;
    bytes_extend(&job->coinbase, extranonce->own_bytes);
    return hex_append(&job->coinbase, text_at(params, NOTIFY_COINBASE2)) &&
           job->coinbase.length > 0;
}

static bool read_branches(struct job *job, const json_t *branches) {
    if (!json_is_array(branches) || json_array_size(branches) > MAX_BRANCHES)
        return false;
    for (size_t i = 0; i < json_array_size(branches); i++)
        if (!hex_decode(text_at(branches, i), bytes_extend(&job->branches, NADIR_HASH_BYTES),
                        NADIR_HASH_BYTES))
            return false;
    return true;
}

static const char *read_bitcoin(struct job *job, const json_t *params,
                                const struct extranonce *extranonce) {
    if (!read_coinbase(job, params, extranonce))
        return "coinbase";
    if (!read_branches(job, json_array_get(params, NOTIFY_BRANCHES)))
        return "merkle branch";
    if (!hex_decode_reversed(text_at(params, NOTIFY_VERSION), job->header + HEADER_VERSION, 4))
        return "version";
    if (!hex_decode_reversed(text_at(params, NOTIFY_BITS), job->header + job->layout->bits, 4))
        return "bits";
    return NULL;
}

/* The two parts of the "coinbase" are the header around its extra data. A share returns only as
 * much of that as extranonce1 is long, so the miner has no bytes of its own, and rolls the time
 * alone. */
static const char *read_decred(struct job *job, const json_t *params,
                               const struct extranonce *extranonce) {
    enum { BEFORE = 36, BEFORE_BYTES = 108, HEIGHT = 128, EXTRA_BYTES = 32, AFTER = 176 };
    struct bytes before = {0};
    struct bytes after = {0};
    const bool whole = hex_append(&before, text_at(params, NOTIFY_COINBASE1)) &&
                       hex_append(&after, text_at(params, NOTIFY_COINBASE2)) &&
                       before.length >= BEFORE_BYTES && after.length >= 4;
    if (whole) {
        memcpy(job->header + BEFORE, before.data, BEFORE_BYTES);
        memcpy(job->header + AFTER, after.data + after.length - 4, 4);
        memcpy(&job->height, job->header + HEIGHT, 4);
        memset(job->header + job->layout->time, 0, 8); /* and the nonce: neither names the job */
        memcpy(bytes_extend(&job->coinbase, EXTRA_BYTES), extranonce->prefix,
               extranonce->prefix_bytes);
        job->extranonce_offset = extranonce->prefix_bytes;
    }
    bytes_free(&before);
    bytes_free(&after);
    if (!whole)
        return "coinbase";
    return hex_decode(text_at(params, NOTIFY_VERSION), job->header + HEADER_VERSION, 4) ? NULL
                                                                                        : "version";
}

/* The "coinbase" is the merkle root, and then the pool's half of the nonce's upper 32 bits. */
static const char *read_sia(struct job *job, const json_t *params,
                            const struct extranonce *extranonce) {
    enum { HALF_BYTES = 2, POOLS_HALF = 38, MERKLE_ROOT = 48 };
    if (!read_coinbase(job, params, extranonce) ||
        job->coinbase.length < NADIR_HASH_BYTES + HALF_BYTES)
        return "coinbase";
    /* The words' bytes are reversed by now, so this leaves the words in reverse order. */
    BUF_reverse(job->header + job->layout->previous, NULL, NADIR_HASH_BYTES);
    memcpy(job->header + MERKLE_ROOT, job->coinbase.data, NADIR_HASH_BYTES);
    BUF_reverse(job->header + POOLS_HALF, job->coinbase.data + NADIR_HASH_BYTES, HALF_BYTES);
    job->height = job->extranonce_offset = job->coinbase.length = 0;
    job->extranonce_bytes = HALF_BYTES;
    bytes_extend(&job->coinbase, HALF_BYTES);
    return NULL;
}

static bool read_words(const char *hex, uint8_t *out, size_t length) {
    if (!hex_decode(hex, out, length))
        return false;
    swap_word_bytes(out, length);
    return true;
}

/* Leaves the parameters at their usual places. */
static bool take_roots(struct job *job, json_t *params) {
    enum { ROOTS = NOTIFY_PREVIOUS + 1 };
    const struct header_layout *layout = job->layout;
    if (layout->roots_bytes == 0 ||
        (layout->roots_are_optional && json_is_array(json_array_get(params, NOTIFY_BRANCHES))))
        return true;
    return read_words(text_at(params, ROOTS), job->header + layout->roots, layout->roots_bytes) &&
           json_array_remove(params, ROOTS) == 0;
}

static const char *find_fault(struct job *job, json_t *params,
                              const struct extranonce *extranonce) {
    static const char *(*const readers[])(struct job *, const json_t *,
                                          const struct extranonce *) = {
        [FAMILY_BITCOIN] = read_bitcoin, [FAMILY_DECRED] = read_decred, [FAMILY_SIA] = read_sia};
    if (!text_at(params, NOTIFY_ID))
        return "job id";
    if (!read_words(text_at(params, NOTIFY_PREVIOUS), job->header + job->layout->previous,
                    NADIR_HASH_BYTES))
        return "previous hash";
    if (!take_roots(job, params))
        return "root after the previous hash";
    const char *fault = readers[job->layout->family](job, params, extranonce);
    if (fault)
        return fault;
    uint32_t time;
    if (!hex_decode_reversed(text_at(params, NOTIFY_TIME), &time, sizeof time))
        return "time";
    job_set_time(job, time);
    job->origin = json_incref(json_array_get(params, NOTIFY_ID));
    return NULL;
}

const char *notify_read(struct job *job, json_t *params, const struct extranonce *extranonce,
                        bool *clean) {
    json_t *own = json_copy(params);
    const char *fault = find_fault(job, own, extranonce);
    *clean = json_is_true(json_array_get(own, NOTIFY_CLEAN));
    json_decref(own);
    return fault;
}

size_t notify_returned_extranonce(const struct job *job, struct roll roll,
                                  uint8_t out[MAX_EXTRANONCE_BYTES]) {
    if (job->layout->family == FAMILY_DECRED) {
        memcpy(out, job->coinbase.data, job->extranonce_offset);
        return job->extranonce_offset;
    }
    job_write_extranonce(job, roll, out);
    if (job->layout->family == FAMILY_SIA)
        BUF_reverse(out, NULL, job->extranonce_bytes);
    return job->extranonce_bytes;
}
