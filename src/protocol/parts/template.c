#include "src/protocol/parts/template.h"

#include <string.h>

#include "src/protocol/parts/bitcoin_rpc.h"
#include "src/protocol/parts/json_rpc.h"
#include "src/protocol/parts/payments.h"
#include "src/protocol/parts/template_job.h"

enum { MOST_OUTDATED_PROPOSALS = 3 };

struct template_node {
    struct bitcoin_node base;
    json_t *template, *payee_scripts; /* while the node is being asked for those scripts */
    struct job *proposed;             /* while the node checks its block */
    json_t *passed_shape;             /* of the last job that passed that check */
    unsigned outdated_proposals;      /* in a row */
};

static void replace(json_t **place, json_t *value) {
    json_decref(*place);
    *place = value;
}

static void free_state(void *state) {
    struct template_node *node = state;
    bitcoin_node_free(state);
    json_decref(node->template);
    json_decref(node->payee_scripts);
    json_decref(node->passed_shape);
    job_release(node->proposed);
}

/* bcoin begins BIP 22's words with "rejected: ". */
static bool is_word(const json_t *result, const char *word) {
    static const char prefix[] = "rejected: ";
    const char *text = json_string_value(result);
    if (text && strncmp(text, prefix, strlen(prefix)) == 0)
        text += strlen(prefix);
    return text && strcmp(text, word) == 0;
}

/* Getting work. */

static json_t *work_params(const struct node_session *session, json_t *long_poll_id) {
    const struct bitcoin_node *node = session->state;
    return json_pack("[{s:[s, s], s:[s, s], s:O*}, s*]", "rules", "mweb", "segwit", "capabilities",
                     "coinbasevalue", "longpoll", "longpollid", long_poll_id, node->algo_to_name);
}

static const char *explain_error(const struct node_session *session,
                                 const struct rpc_reply *reply) {
    const struct bitcoin_node *node = session->state;
    if (node_lacks_method(session, reply))
        return "The node has no getblocktemplate, so it cannot pay --coinbase-addr. Leave that out "
               "to mine with getwork, which pays the node's own wallet";
    if (reply->code == RPC_WRONG_USAGE && node->algo_to_name)
        return "The node's chain has several algorithms, and the node cannot be asked for ours. "
               "Check -a, or start the node with another -algo";
    return NULL;
}

static struct node_step on_payee(struct node_session *session, const struct rpc_reply *reply);

/* A template may name a payee by its address alone, and then the node is asked for the script. */
static struct node_step resolve_payees(struct node_session *session) {
    struct template_node *node = session->state;
    const char *payee = payments_unknown_payee(node->payee_scripts, node->template);
    if (payee)
        return (struct node_step){STEP_OPTIONAL_CALL, .request = validation_of(payee),
                                  .next = on_payee};
    struct node_step step = {.kind = STEP_CANNOT_BUILD};
    if (template_is_for_algo(session, node->template))
        step = template_job_read(session, node->template, &node->base.script, node->payee_scripts);
    replace(&node->template, NULL);
    return step;
}

static struct node_step on_payee(struct node_session *session, const struct rpc_reply *reply) {
    struct template_node *node = session->state;
    const char *script = text_of(reply->result, "scriptPubKey");
    json_object_set_new(node->payee_scripts,
                        payments_unknown_payee(node->payee_scripts, node->template),
                        json_string(script ? script : ""));
    return resolve_payees(session);
}

static struct node_step read_work(struct node_session *session, json_t *template) {
    struct template_node *node = session->state;
    if (node->base.script.length == 0) {
        fail(&session->problem,
             "The node gives no script for --coinbase-addr, and a guess could lose the reward. "
             "Use another kind of address (not MWEB). On an old node, such as GOSTcoin's, leave "
             "the address out: getwork then pays the node's own wallet");
        return (struct node_step){.kind = STEP_WRONG_SETUP};
    }
    replace(&node->template, json_incref(template));
    replace(&node->payee_scripts, json_object());
    return resolve_payees(session);
}

/* Having the node check a block before it is hashed. */

static bool is_outdated(const json_t *result) {
    return is_word(result, "inconclusive-not-best-prevblk") || is_word(result, "bad-prevblk") ||
           is_word(result, "stale-prevblk") || is_word(result, "stale-work");
}

static bool passes(const struct template_job *job, const struct rpc_reply *reply,
                   struct problem *problem) {
    const json_t *inputs = json_object_get(reply->result, "vin");
    if (reply->code == RPC_DECODING_FAILED || (inputs && json_array_size(inputs) != 1))
        return fail(
            problem,
            "the node cannot read a block of Bitcoin's shape (%s), as on Peercoin, Verge and "
            "their family; use a pool, or getwork if it has that",
            reply->result ? "it misreads the coinbase" : reply->failure);
    const bool refused = json_is_string(reply->result) || json_is_false(reply->result) ||
                         reply->code == RPC_VERIFY_FAILED;
    if (!job->node_takes_proposals || !refused || is_word(reply->result, "high-hash"))
        return true;
    const char *reason = reply->result ? json_string_value(reply->result) : reply->failure;
    return fail(problem, "the node would refuse the block that nadir builds, as '%s'; use a pool",
                reason ? reason : "rejected");
}

static struct node_step on_proposal(struct node_session *session, const struct rpc_reply *reply) {
    struct template_node *node = session->state;
    struct template_job *job = (struct template_job *)node->proposed;
    node->outdated_proposals = is_outdated(reply->result) ? node->outdated_proposals + 1 : 0;
    if (node->outdated_proposals > MOST_OUTDATED_PROPOSALS) {
        fail(&session->problem, "it calls each of its own templates out of date");
        return (struct node_step){.kind = STEP_BAD_WORK};
    }
    if (node->outdated_proposals > 0)
        return (struct node_step){.kind = STEP_GET_WORK};
    if (!passes(job, reply, &session->problem))
        return (struct node_step){.kind = STEP_CANNOT_BUILD};
    replace(&node->passed_shape, json_incref(job->shape));
    node->proposed = NULL;
    return step_with_job(&job->base.job);
}

/* A node that checks no whole block can still show whether it reads the coinbase as we meant it. */
static struct node_step check_job(struct node_session *session, struct job *job) {
    struct template_node *node = session->state;
    const struct template_job *own = (const struct template_job *)job;
    if (json_equal(own->shape, node->passed_shape))
        return step_with_job(job);
    job_release(node->proposed);
    node->proposed = job;
    const struct nonce_result unsolved = {.roll.time = job->first_time};
    struct node_step step = {STEP_OPTIONAL_CALL, .next = on_proposal};
    if (own->node_takes_proposals)
        step.request = (struct rpc_request){"getblocktemplate",
                                            json_pack("[{s:s, s:o}]", "mode", "proposal", "data",
                                                      template_job_block(job, &unsolved))};
    else
        step.request = (struct rpc_request){"decoderawtransaction",
                                            json_pack("[o]", template_job_coinbase(job))};
    return step;
}

static void forget_checks(struct node_session *session) {
    replace(&((struct template_node *)session->state)->passed_shape, NULL);
}

/* Submitting a block. */

static json_t *write_block(const struct job *job, const struct nonce_result *share) {
    return json_pack("[o]", template_job_block(job, share));
}

static enum verdict judge(const struct rpc_reply *reply, enum block_copy copy) {
    if (!reply->result)
        return rpc_blames_request(reply) ? VERDICT_REJECTED : VERDICT_NONE;
    if (is_still_checking(reply, copy))
        return VERDICT_NONE;
    if (copy != FIRST_COPY && is_word(reply->result, "duplicate"))
        return VERDICT_ACCEPTED;
    static const char *const if_behind[] = {"prev-blk-not-found", "bad-prevblk", "inconclusive",
                                            "duplicate-inconclusive"};
    for (size_t i = 0; i < COUNT_OF(if_behind); i++)
        if (is_word(reply->result, if_behind[i]))
            return VERDICT_LIKELY_REJECTED;
    const bool refused = json_is_false(reply->result) || json_is_string(reply->result);
    return refused ? VERDICT_REJECTED : VERDICT_ACCEPTED;
}

/* A node that has crashed comes back some blocks behind, and cannot judge ours until it has caught
 * up. */
static struct rpc_request inquire(struct inquiry *inquiry, const json_t *tip_height) {
    if (inquiry->calls == 0)
        return (struct rpc_request){"getblockcount", json_array()};
    inquiry->is_too_early =
        json_is_integer(tip_height) && (uint64_t)json_integer_value(tip_height) < inquiry->height;
    return (struct rpc_request){0};
}

const struct node_protocol template_protocol = {
    .encoding = &json_rpc_1,
    .work_method = "getblocktemplate",
    .submit_method = "submitblock",
    .access_setting = "rpcallowip",
    .state_bytes = sizeof(struct template_node),
    .ask_network = mining_info_ask,
    .read_network = mining_info_read_naming_algo,
    .work_params = work_params,
    .read_work = read_work,
    .explain_error = explain_error,
    .write_block = write_block,
    .judge = judge,
    .prepare = check_address,
    .check_job = check_job,
    .forget_checks = forget_checks,
    .free_state = free_state,
    .inquire = inquire,
    .long_poll_key = "longpollid",
    .sends_whole_block = true,
};
