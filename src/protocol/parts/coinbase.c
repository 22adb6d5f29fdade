#include "src/protocol/parts/coinbase.h"

#include "src/protocol/parts/wire.h"

enum { EXTRANONCE_BYTES = 8, VERSION_BYTES = 4, OP_1 = 0x51, MAX_SMALL_NUMBER = 16 };
enum { PLAIN_VERSION = 1, PAYLOAD_VERSION = 3 | 5 << 16 /* of DIP 2, with the coinbase's type */ };

void coinbase_terms_free(struct coinbase_terms *terms) {
    bytes_free(&terms->payments.outputs);
    bytes_free(&terms->commitment);
    bytes_free(&terms->payload);
}

/* BIP 34. Nodes compare the bytes, so it must be the shortest signed form. */
static void put_height(struct bytes *script, uint64_t height) {
    if (height >= 1 && height <= MAX_SMALL_NUMBER) {
        put_number(script, OP_1 + height - 1, 1);
        return;
    }
    size_t width = 0;
    for (uint64_t with_sign = height << 1; with_sign > 0; with_sign >>= 8)
        width++;
    put_number(script, width, 1);
    put_number(script, height, width);
}

static void put_input(struct coinbase_job *job, uint64_t tag) {
    struct bytes script = {0};
    put_height(&script, job->job.height);
    put_number(&script, sizeof tag + EXTRANONCE_BYTES, 1);
    put_number(&script, tag, sizeof tag);
    bytes_extend(&script, EXTRANONCE_BYTES);

    struct bytes *out = &job->coinbase;
    put_compact_size(out, 1);
    bytes_extend(out, NADIR_HASH_BYTES); /* it spends nothing */
    put_number(out, UINT32_MAX, 4);
    put_sized(out, &script);
    bytes_free(&script);
    job->job.extranonce_bytes = EXTRANONCE_BYTES;
    job->extranonce_offset = out->length - EXTRANONCE_BYTES;
    put_number(out, UINT32_MAX, 4); /* sequence */
}

size_t coinbase_build(struct coinbase_job *job, const struct coinbase_terms *terms) {
    struct bytes *out = &job->coinbase;
    put_number(out, terms->payload.length ? PAYLOAD_VERSION : PLAIN_VERSION, VERSION_BYTES);
    put_input(job, terms->tag);

    put_compact_size(out, 1 + terms->payments.count + (terms->commitment.length > 0));
    put_number(out, terms->reward, 8);
    put_sized(out, terms->script);
    bytes_append(out, terms->payments.outputs.data, terms->payments.outputs.length);
    if (terms->commitment.length) {
        put_number(out, 0, 8);
        put_sized(out, &terms->commitment);
    }
    const size_t witness_offset = out->length;
    put_number(out, 0, 4); /* lock time */
    if (terms->payload.length)
        put_sized(out, &terms->payload);
    return witness_offset;
}

void coinbase_write(struct bytes *block, const struct coinbase_job *job, struct roll roll,
                    size_t witness_offset) {
    const struct bytes *plain = &job->coinbase;
    const size_t split = witness_offset ? witness_offset : plain->length;
    bytes_append(block, plain->data, VERSION_BYTES);
    if (witness_offset)
        bytes_append(block, "\x00\x01", 2); /* marker and flag */
    const size_t extranonce_at = block->length + job->extranonce_offset - VERSION_BYTES;
    bytes_append(block, plain->data + VERSION_BYTES, split - VERSION_BYTES);
    job_write_extranonce(&job->job, roll, block->data + extranonce_at);
    if (witness_offset) { /* one item: the zero that the node's commitment assumes */
        put_compact_size(block, 1);
        put_compact_size(block, NADIR_HASH_BYTES);
        bytes_extend(block, NADIR_HASH_BYTES);
    }
    bytes_append(block, plain->data + split, plain->length - split);
}
