#include "src/protocol/parts/getwork.h"

#include <string.h>

#include "src/base/hex.h"
#include "src/base/text.h"
#include "src/protocol/parts/bitcoin_rpc.h"
#include "src/protocol/parts/coinbase_job.h"
#include "src/protocol/parts/json_rpc.h"

/* The job's name is the work's `data`: the header, and then padding. */
struct getwork_job {
    struct job job;
    bool is_swapped;
};

static struct node_step read_work(struct node_session *session, json_t *work, bool is_swapped) {
    struct job *job = job_new(session->algo, sizeof(struct getwork_job));
    struct bytes data = {0};
    if (hex_append(&data, text_of(work, "data")) && data.length >= HEADER_BYTES &&
        hex_decode(text_of(work, "target"), job->target, NADIR_HASH_BYTES)) {
        memcpy(job->header, data.data, HEADER_NONCE);
        if (is_swapped)
            swap_word_bytes(job->header, HEADER_NONCE);
        ((struct getwork_job *)job)->is_swapped = is_swapped;
        job->name = format_text("%s", text_of(work, "data"));
        job_learn_from_header(job);
    } else {
        fail(&session->problem, "the work's 'data' or 'target' is missing or malformed");
        job_replace(&job, NULL);
    }
    bytes_free(&data);
    return step_with_job(job);
}

static struct node_step read_swapped(struct node_session *session, json_t *work) {
    return read_work(session, work, true);
}

static struct node_step read_unswapped(struct node_session *session, json_t *work) {
    return read_work(session, work, false);
}

static const char *explain_error(const struct node_session *session,
                                 const struct rpc_reply *reply) {
    if (!node_lacks_method(session, reply))
        return NULL;
    if (session->options->no_gbt)
        return "The node has no getwork, so leave out --no-gbt";
    return "The node has no getwork, so give --coinbase-addr to say who is paid";
}

static json_t *write_block(const struct job *job, const struct nonce_result *share) {
    const bool is_swapped = ((const struct getwork_job *)job)->is_swapped;
    char nonce[HEX_SIZE(4)];
    (is_swapped ? hex_encode_reversed : hex_encode)(&share->nonce, 4, nonce);
    return json_pack("[s#++]", job->name, 2 * HEADER_NONCE, nonce,
                     job->name + (size_t)2 * HEADER_BYTES);
}

static enum verdict judge(const struct rpc_reply *reply, enum block_copy copy) {
    if (reply->result ? is_still_checking(reply, copy) : !rpc_blames_request(reply))
        return VERDICT_NONE;
    const bool refused =
        !reply->result || json_is_false(reply->result) || json_is_string(reply->result);
    return refused ? VERDICT_REJECTED : VERDICT_ACCEPTED;
}

#define GETWORK                                                                    \
    .encoding = &json_rpc_1, .work_method = "getwork", .submit_method = "getwork", \
    .payee = "the node's own wallet", .access_setting = "rpcallowip",              \
    .ask_network = mining_info_ask, .read_network = mining_info_read,              \
    .explain_error = explain_error, .write_block = write_block, .judge = judge

const struct node_protocol getwork_protocol = {GETWORK, .read_work = read_swapped};
const struct node_protocol unswapped_getwork_protocol = {GETWORK, .read_work = read_unswapped};
