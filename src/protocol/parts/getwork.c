/* getwork, which old coins have instead of getblocktemplate. The node builds the block, and pays
 * its own wallet. */
#include <string.h>

#include "src/base/hex.h"
#include "src/protocol/parts/bitcoin_rpc.h"

/* `data` is the header, on most chains with each word's bytes reversed, and then padding. */
static struct job *read_job(const struct solo_setting *setting, json_t *work,
                            struct work_fault *fault) {
    struct job *job = job_new(setting->algo);
    json_t *text = json_object_get(work, "data");
    struct bytes data = {0};
    const bool valid = hex_append(&data, json_string_value(text)) && data.length >= HEADER_BYTES &&
                       hex_decode(json_string_value(json_object_get(work, "target")), job->target,
                                  NADIR_HASH_BYTES);
    if (valid) {
        memcpy(job->header, data.data, HEADER_NONCE);
        if (!job->layout->unswapped_getwork)
            swap_word_bytes(job->header, HEADER_NONCE);
        job->origin = json_incref(text);
    } else {
        fail(&fault->problem, "the work's 'data' or 'target' is missing or malformed");
        job_free(job);
    }
    bytes_free(&data);
    return valid ? job : NULL;
}

static json_t *write_block(const struct algo *algo, const struct job *job,
                           const struct share *share) {
    (void)algo;
    const char *data = json_string_value(job->origin);
    char nonce[HEX_SIZE(4)];
    (job->layout->unswapped_getwork ? hex_encode : hex_encode_reversed)(&share->nonce, 4, nonce);
    return json_pack("[s#++]", data, 2 * HEADER_NONCE, nonce, data + (size_t)2 * HEADER_BYTES);
}

static enum verdict judge(const struct rpc_reply *reply, bool is_repeat) {
    (void)is_repeat;
    if (!reply->result)
        return error_is_verdict(reply) ? VERDICT_REJECTED : VERDICT_NONE;
    const bool refused = json_is_false(reply->result) || json_is_string(reply->result);
    return refused ? VERDICT_REJECTED : VERDICT_ACCEPTED;
}

static const char *explain_absence(const struct options *options) {
    if (options->no_gbt)
        return "The node has no getwork, so leave out --no-gbt";
    return "The node has no getwork, so give --coinbase-addr to say who is paid";
}

const struct solo_mode getwork_mode = {
    .work_method = "getwork",
    .submit_method = "getwork",
    .payee = "the node's own wallet",
    .access_setting = "rpcallowip",
    .read_job = read_job,
    .write_block = write_block,
    .judge = judge,
    .explain_absence = explain_absence,
    .survey = mining_info_request,
    .read_survey = mining_info_read_fixed,
};
