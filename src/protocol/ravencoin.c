/* The getblocktemplate of Ravencoin and Firo, which adds the header hash of a block that the node
 * has built, and pprpcsb, which completes that block. Ravencoin's block pays its -miningaddress,
 * and Firo's the address in the request. */
#include <inttypes.h>
#include <string.h>

#include "src/protocol/parts/bitcoin_rpc.h"
#include "src/protocol/parts/dag_job.h"

enum submit_field { SUBMIT_HEADER, SUBMIT_MIX, SUBMIT_NONCE };

/* The relatives of KawPow have epochs of other lengths, which is all that tells their work apart.
 */
static bool has_our_epoch(const struct algo *algo, const json_t *template, uint64_t height,
                          struct work_fault *fault) {
    const json_t *given = json_object_get(template, "pprpcepoch");
    if (!json_is_integer(given) || !algo->module.epoch_of_height)
        return true;
    const uint32_t ours = algo->module.epoch_of_height(height);
    fault->is_beyond_nadir = json_integer_value(given) != ours;
    return !fault->is_beyond_nadir ||
           fail(&fault->problem,
                "the node's epoch at height %" PRIu64 " is %lld, and that of %s is %u; check -a",
                height, json_integer_value(given), algo->module.name, ours);
}

static struct job *read_job(const struct solo_setting *setting, json_t *template,
                            struct work_fault *fault) {
    struct problem *problem = &fault->problem;
    json_t *header = json_object_get(template, "pprpcheader");
    if (!header) {
        fail(problem, "the template has no 'pprpcheader'; %s",
             setting->address ? "check -a" : "start the node with -miningaddress");
        return NULL;
    }
    struct job *job = dag_job_new(setting->algo, (struct nonce_prefix){0}, setting->random);
    if (!dag_job_read_header(job, header, problem) ||
        !dag_job_read_target(job, json_object_get(template, "target"), problem) ||
        !dag_job_read_height(job, setting->algo, json_object_get(template, "height"), 10,
                             problem) ||
        !has_our_epoch(setting->algo, template, job->height, fault)) {
        job_free(job);
        return NULL;
    }
    job_set_block_target(job, job->target);
    job->origin = json_incref(header);
    return job;
}

/* Without the address Firo gives a header, but keeps no block for it. */
static json_t *request_paying(const char *address) {
    return address ? json_pack("[{}, s]", address) : json_array();
}

static json_t *request(const struct solo_setting *setting, json_t *longpoll_id) {
    (void)longpoll_id;
    return request_paying(setting->address);
}

/* The node looks the header up as text, so it goes back as it came. Firo reads a nonce without "0x"
 * as decimal. */
static json_t *write_block(const struct algo *algo, const struct job *job,
                           const struct share *share) {
    (void)algo;
    const struct dag_share_text text = dag_share_text(job, share);
    return json_pack("[O, s, s+]", job->origin, text.mix, "0x", text.nonce);
}

/* Firo says "duplicate" of a block that it has just taken, and of one that it refused. Both nodes
 * forget the header of a block that they took, and so do not know its second copy. */
static enum verdict judge(const struct rpc_reply *reply, bool is_repeat) {
    const char *word = json_string_value(reply->result);
    if (json_is_true(reply->result))
        return VERDICT_ACCEPTED;
    if (json_is_null(reply->result) || (word && strcmp(word, "duplicate") == 0))
        return VERDICT_LIKELY_ACCEPTED;
    if (!reply->result && !error_is_verdict(reply))
        return VERDICT_NONE;
    return is_repeat ? VERDICT_LIKELY_REJECTED : VERDICT_REJECTED;
}

/* The next template tells whether the chain has grown, and the block there whether by ours. */
static struct rpc_request inquire(struct inquiry *inquiry, const json_t *result) {
    const json_t *next_height = json_object_get(result, "height");
    const char *theirs = json_string_value(json_object_get(result, "mixhash"));
    const char *ours = json_string_value(json_array_get(inquiry->submitted, SUBMIT_MIX));
    switch (inquiry->step) {
    case 0:
        return (struct rpc_request){"getblocktemplate", request_paying(inquiry->address)};
    case 1:
        if (!next_height || (uint64_t)json_integer_value(next_height) > inquiry->height)
            return (struct rpc_request){"getblockhash",
                                        json_pack("[I]", (json_int_t)inquiry->height)};
        inquiry->accepted = false;
        break;
    case 2:
        if (json_is_string(result))
            return (struct rpc_request){"getblock", json_pack("[s]", json_string_value(result))};
        break;
    default:
        if (theirs && ours)
            inquiry->accepted = strcasecmp(theirs, ours) == 0;
    }
    return (struct rpc_request){0};
}

static const char *explain_absence(const struct options *options) {
    (void)options;
    return "The node has no getblocktemplate; check -a and the node's port";
}

/* No long poll: another miner's call can make the node forget our header, and would not end it. */
#define PROGPOW_MODE                                                                               \
    .work_method = "getblocktemplate", .submit_method = "pprpcsb", .access_setting = "rpcallowip", \
    .read_job = read_job, .write_block = write_block, .judge = judge,                              \
    .explain_absence = explain_absence, .survey = mining_info_request,                             \
    .read_survey = mining_info_read_fixed, .request = request, .inquire = inquire,                 \
    .polls_often = true

const struct solo_mode ravencoin_mode = {PROGPOW_MODE, .payee = "the node's -miningaddress"};
const struct solo_mode firo_mode = {PROGPOW_MODE, .address_use = ADDRESS_IN_REQUEST};
