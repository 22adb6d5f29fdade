/* getblocktemplate (BIP 22, 23 and 145): a template to a job, and a share to a block. */
#include <stdlib.h>
#include <string.h>

#include "src/base/hex.h"
#include "src/job/target.h"
#include "src/protocol/parts/bitcoin_rpc.h"
#include "src/protocol/parts/coinbase.h"
#include "src/protocol/parts/wire.h"

/* A job's `origin` is an array of these. It keeps no template, whose hex is twice the block's size.
 */
enum origin_field {
    ORIGIN_BODY, /* the block's bytes after its coinbase, in a string that is no text */
    ORIGIN_TRANSACTION_COUNT,
    ORIGIN_WITNESS_OFFSET, /* for coinbase_write */
    ORIGIN_TAKES_PROPOSALS,
    ORIGIN_SHAPE,
};

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* False unless it is an integer from 0 to `most`. */
static bool read_number(const json_t *object, const char *key, uint64_t most, uint64_t *number) {
    const json_t *value = json_object_get(object, key);
    *number = (uint64_t)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) >= 0 && *number <= most;
}

static bool lists(const json_t *array, const char *word) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (item && strcmp(item + (*item == '!'), word) == 0)
            return true;
    }
    return false;
}

static bool fail_malformed(struct work_fault *fault, const char *key) {
    return fail(&fault->problem, "the template's '%s' is missing or malformed", key);
}

/* Before segwit there was only `hash`, which since then also covers the witness. */
static const char *id_of_transaction(const json_t *transaction) {
    return text_of(transaction, json_object_get(transaction, "txid") ? "txid" : "hash");
}

/* The coinbase is the first leaf, so its branch is the second node of each level. */
static bool build_branches(struct job *job, const struct algo *algo, const json_t *transactions) {
    size_t count = json_array_size(transactions) + 1;
    uint8_t(*nodes)[NADIR_HASH_BYTES] = allocated(calloc(count + 1, sizeof *nodes));
    bool valid = json_is_array(transactions);
    for (size_t i = 1; valid && i < count; i++)
        valid = hex_decode_reversed(id_of_transaction(json_array_get(transactions, i - 1)),
                                    nodes[i], NADIR_HASH_BYTES);
    for (; valid && count > 1; count = (count + 1) / 2) {
        bytes_append(&job->branches, nodes[1], NADIR_HASH_BYTES);
        memcpy(nodes[count], nodes[count - 1], NADIR_HASH_BYTES); /* an odd one pairs with itself */
        for (size_t pair = 1; 2 * pair < count; pair++) {
            algo->module.merkle_step(nodes[2 * pair], nodes[2 * pair + 1]);
            memcpy(nodes[pair], nodes[2 * pair], NADIR_HASH_BYTES);
        }
    }
    free(nodes);
    return valid;
}

/* These three return the key that is malformed, or NULL. */
static const char *read_header(struct job *job, const struct algo *algo, const json_t *template) {
    const json_t *version = json_object_get(template, "version");
    const uint32_t version_bits = (uint32_t)json_integer_value(version);
    uint64_t time;
    if (!json_is_integer(version))
        return "version";
    memcpy(job->header + HEADER_VERSION, &version_bits, sizeof version_bits);
    if (!hex_decode_reversed(text_of(template, "previousblockhash"), job->header + HEADER_PREVIOUS,
                             NADIR_HASH_BYTES))
        return "previousblockhash";
    if (!hex_decode_reversed(text_of(template, "bits"), job->header + HEADER_BITS, 4) ||
        !job_block_target(job, job->target))
        return "bits";
    if (json_object_get(template, "target") &&
        !hex_decode_reversed(text_of(template, "target"), job->target, NADIR_HASH_BYTES))
        return "target";
    if (!read_number(template, "curtime", UINT32_MAX, &time))
        return "curtime";
    job_set_time(job, (uint32_t)time);
    if (!read_number(template, "height", UINT32_MAX, &job->height))
        return "height";
    return build_branches(job, algo, json_object_get(template, "transactions")) ? NULL
                                                                                : "transactions";
}

static const char *read_body(struct bytes *body, const json_t *template) {
    const json_t *transactions = json_object_get(template, "transactions");
    for (size_t i = 0; i < json_array_size(transactions); i++)
        if (!hex_append(body, text_of(json_array_get(transactions, i), "data")))
            return "transactions";
    if (!json_object_get(template, "mweb"))
        return NULL;
    put_number(body, 1, 1); /* Litecoin's extension block, as an optional value */
    return hex_append(body, text_of(template, "mweb")) ? NULL : "mweb";
}

/* Nodes send the commitment before segwit is active too, and then refuse a witness. A block needs
 * neither unless a transaction has a witness, which also shows segwit on chains that list no rule.
 */
static bool has_segwit(const json_t *template) {
    const json_t *rules = json_object_get(template, "rules");
    const json_t *transactions = json_object_get(template, "transactions");
    bool found = !rules || lists(rules, "segwit");
    for (size_t i = 0; !found && i < json_array_size(transactions); i++) {
        const json_t *transaction = json_array_get(transactions, i);
        const char *hash = text_of(transaction, "hash");
        found = hash && strcasecmp(hash, id_of_transaction(transaction)) != 0;
    }
    return found;
}

static const char *read_terms(struct coinbase_terms *terms, const json_t *template) {
    const json_t *commitment = json_object_get(template, "default_witness_commitment");
    const json_t *payload = json_object_get(template, "coinbase_payload");
    if (!read_number(template, "coinbasevalue", INT64_MAX, &terms->reward))
        return "coinbasevalue";
    if (commitment && has_segwit(template) &&
        !(hex_append(&terms->commitment, json_string_value(commitment)) &&
          terms->commitment.length > 0))
        return "default_witness_commitment";
    if (payload && !json_is_null(payload) &&
        !hex_append(&terms->payload, json_string_value(payload)))
        return "coinbase_payload";
    return NULL;
}

static bool deduct_payments(struct coinbase_terms *terms, struct work_fault *fault) {
    fault->is_beyond_nadir = terms->payments.total > terms->reward;
    terms->reward -= terms->payments.total;
    return !fault->is_beyond_nadir ||
           fail(&fault->problem, "the template's payments come to more than its 'coinbasevalue', "
                                 "so its chain counts them in another way; use a pool");
}

/* BIP 9: a rule marked "!" changes the block, so a miner that does not know it must not go on. */
static bool knows_rules(const json_t *rules, struct problem *problem) {
    for (size_t i = 0; i < json_array_size(rules); i++) {
        const char *rule = json_string_value(json_array_get(rules, i));
        if (rule && rule[0] == '!' && strcmp(rule, "!segwit") != 0 && strcmp(rule, "!mweb") != 0)
            return fail(problem, "the node's blocks need the rule '%s', which nadir does not know",
                        rule + 1);
    }
    return true;
}

static void finish_job(struct job *job, const struct solo_setting *setting, json_t *template,
                       const struct coinbase_terms *terms, const struct bytes *body) {
    const size_t witness_offset = coinbase_build(job, setting, terms);
    const bool has_witness = terms->commitment.length > 0;
    json_t *shape =
        json_pack("[O?, I, I, b, b]", json_object_get(template, "rules"),
                  (json_int_t)json_object_size(template), (json_int_t)terms->payments.count,
                  terms->payload.length > 0, has_witness);
    job->origin = json_pack(
        "[o, I, I, b, o]", json_stringn_nocheck(body->data ? (char *)body->data : "", body->length),
        (json_int_t)json_array_size(json_object_get(template, "transactions")) + 1,
        (json_int_t)(has_witness ? witness_offset : 0),
        lists(json_object_get(template, "capabilities"), "proposal"), shape);
}

static bool fill_job(struct job *job, const struct solo_setting *setting, json_t *template,
                     struct work_fault *fault) {
    struct coinbase_terms terms = {0};
    struct bytes body = {0};
    const char *malformed = read_header(job, setting->algo, template);
    malformed = malformed ? malformed : read_body(&body, template);
    malformed = malformed ? malformed : read_terms(&terms, template);
    const bool filled = (!malformed || fail_malformed(fault, malformed)) &&
                        payments_read(&terms.payments, setting, template, fault) &&
                        deduct_payments(&terms, fault);
    if (filled)
        finish_job(job, setting, template, &terms, &body);
    coinbase_terms_free(&terms);
    bytes_free(&body);
    return filled;
}

static struct job *read_job(const struct solo_setting *setting, json_t *template,
                            struct work_fault *fault) {
    fault->is_beyond_nadir = !knows_rules(json_object_get(template, "rules"), &fault->problem) ||
                             !template_is_for_algo(setting, template, &fault->problem);
    if (fault->is_beyond_nadir)
        return NULL;
    struct job *job = job_new(setting->algo);
    if (fill_job(job, setting, template, fault))
        return job;
    job_free(job);
    return NULL;
}

static json_t *request(const struct solo_setting *setting, json_t *longpoll_id) {
    return json_pack("[{s:[s, s], s:[s, s], s:O*}, s*]", "rules", "mweb", "segwit", "capabilities",
                     "coinbasevalue", "longpoll", "longpollid", longpoll_id, setting->algo_to_name);
}

static size_t origin_number(const struct job *job, enum origin_field field) {
    return (size_t)json_integer_value(json_array_get(job->origin, field));
}

/* Takes the bytes. */
static json_t *as_hex(struct bytes *bytes) {
    char *hex = hex_encode(bytes->data, bytes->length, allocated(malloc(HEX_SIZE(bytes->length))));
    bytes_free(bytes);
    json_t *string = json_string_nocheck(hex);
    free(hex);
    return string;
}

static json_t *block_as_hex(const struct algo *algo, const struct job *job,
                            const struct share *share) {
    const json_t *body = json_array_get(job->origin, ORIGIN_BODY);
    uint8_t header[NADIR_MAX_HEADER_BYTES];
    job_write_header(job, algo, share->roll, header);
    algo_write_nonce(algo, header, share->nonce);

    struct bytes block = {0};
    bytes_append(&block, header, HEADER_BYTES);
    put_compact_size(&block, origin_number(job, ORIGIN_TRANSACTION_COUNT));
    coinbase_write(&block, job, share->roll, origin_number(job, ORIGIN_WITNESS_OFFSET));
    bytes_append(&block, json_string_value(body), json_string_length(body));
    return as_hex(&block);
}

static json_t *write_block(const struct algo *algo, const struct job *job,
                           const struct share *share) {
    return json_pack("[o]", block_as_hex(algo, job, share));
}

/* bcoin begins BIP 22's words with "rejected: ". */
static bool is_word(const json_t *result, const char *word) {
    static const char prefix[] = "rejected: ";
    const char *text = json_string_value(result);
    if (text && strncmp(text, prefix, strlen(prefix)) == 0)
        text += strlen(prefix);
    return text && strcmp(text, word) == 0;
}

static enum verdict judge(const struct rpc_reply *reply, bool is_repeat) {
    if (!reply->result)
        return error_is_verdict(reply) ? VERDICT_REJECTED : VERDICT_NONE;
    if (is_repeat && is_word(reply->result, "duplicate"))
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
    if (inquiry->step == 0)
        return (struct rpc_request){"getblockcount", json_array()};
    inquiry->is_too_early =
        json_is_integer(tip_height) && (uint64_t)json_integer_value(tip_height) < inquiry->height;
    return (struct rpc_request){0};
}

static bool takes_proposals(const struct job *job) {
    return json_is_true(json_array_get(job->origin, ORIGIN_TAKES_PROPOSALS));
}

/* A node that checks no whole block can still show whether it reads the coinbase as we meant it. */
static struct rpc_request trial(const struct algo *algo, const struct job *job) {
    const struct share unsolved = {.roll.time = job->first_time};
    if (takes_proposals(job))
        return (struct rpc_request){"getblocktemplate",
                                    json_pack("[{s:s, s:o}]", "mode", "proposal", "data",
                                              block_as_hex(algo, job, &unsolved))};
    struct bytes coinbase = {0};
    coinbase_write(&coinbase, job, unsolved.roll, 0);
    return (struct rpc_request){"decoderawtransaction", json_pack("[o]", as_hex(&coinbase))};
}

static enum trial_result read_trial(const struct job *job, const struct rpc_reply *reply,
                                    struct problem *problem) {
    static const char *const outdated[] = {"inconclusive-not-best-prevblk", "bad-prevblk",
                                           "stale-prevblk", "stale-work"};
    const json_t *inputs = json_object_get(reply->result, "vin");
    if (reply->code == RPC_DECODING_FAILED || (inputs && json_array_size(inputs) != 1)) {
        fail(problem,
             "the node cannot read a block of Bitcoin's shape (%s), as on Peercoin, Verge and "
             "their family; use a pool, or getwork if it has that",
             reply->result ? "it misreads the coinbase" : reply->failure);
        return TRIAL_FAILED;
    }
    for (size_t i = 0; i < COUNT_OF(outdated); i++)
        if (is_word(reply->result, outdated[i]))
            return TRIAL_OUTDATED;
    const bool refused = json_is_string(reply->result) || json_is_false(reply->result) ||
                         reply->code == RPC_VERIFY_FAILED;
    if (!takes_proposals(job) || !refused || is_word(reply->result, "high-hash"))
        return TRIAL_PASSED;
    const char *reason = reply->result ? json_string_value(reply->result) : reply->failure;
    fail(problem, "the node would refuse the block that nadir builds, as '%s'; use a pool",
         reason ? reason : "rejected");
    return TRIAL_FAILED;
}

static json_t *shape_of(const struct job *job) { return json_array_get(job->origin, ORIGIN_SHAPE); }

static const char *explain_absence(const struct options *options) {
    (void)options;
    return "The node has no getblocktemplate, so it cannot pay --coinbase-addr. Leave that out to "
           "mine with getwork, which pays the node's own wallet";
}

const struct solo_mode template_mode = {
    .work_method = "getblocktemplate",
    .submit_method = "submitblock",
    .address_use = ADDRESS_IN_COINBASE,
    .access_setting = "rpcallowip",
    .read_job = read_job,
    .write_block = write_block,
    .judge = judge,
    .explain_absence = explain_absence,
    .survey = mining_info_request,
    .read_survey = mining_info_read,
    .request = request,
    .unknown_payee = payments_unknown_payee,
    .trial = trial,
    .read_trial = read_trial,
    .shape_of = shape_of,
    .inquire = inquire,
    .long_polls = true,
    .sends_whole_block = true,
};
