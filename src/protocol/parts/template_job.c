#include "src/protocol/parts/template_job.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/hex.h"
#include "src/job/target.h"
#include "src/protocol/core/message.h"
#include "src/protocol/parts/coinbase.h"
#include "src/protocol/parts/wire.h"

/* False unless it is an integer from 0 to `most`. */
static bool read_number(const json_t *object, const char *key, uint64_t most, uint64_t *number) {
    const json_t *value = json_object_get(object, key);
    *number = (uint64_t)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) >= 0 && *number <= most;
}

static bool lists(const json_t *array, const char *word) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = text_at(array, i);
        if (item && strcmp(item + (*item == '!'), word) == 0)
            return true;
    }
    return false;
}

/* Before segwit there was only `hash`, which since then also covers the witness. */
static const char *id_of_transaction(const json_t *transaction) {
    return text_of(transaction, json_object_get(transaction, "txid") ? "txid" : "hash");
}

/* The coinbase is the first leaf, so its branch is the second node of each level. */
static bool build_branches(struct coinbase_job *job, const json_t *transactions) {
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
            merkle_step(job->job.algo, nodes[2 * pair], nodes[2 * pair + 1]);
            memcpy(nodes[pair], nodes[2 * pair], NADIR_HASH_BYTES);
        }
    }
    free(nodes);
    return valid;
}

/* These three return the key that is malformed, or NULL. */
static const char *read_header(struct coinbase_job *own, const json_t *template) {
    struct job *job = &own->job;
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
        !target_from_bits(job->header + HEADER_BITS, job->target))
        return "bits";
    job_learn_from_header(job);
    if (json_object_get(template, "target") &&
        !hex_decode_reversed(text_of(template, "target"), job->target, NADIR_HASH_BYTES))
        return "target";
    if (!read_number(template, "curtime", UINT32_MAX, &time))
        return "curtime";
    job_set_time(job, (uint32_t)time);
    if (!read_number(template, "height", UINT32_MAX, &job->height))
        return "height";
    return build_branches(own, json_object_get(template, "transactions")) ? NULL : "transactions";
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
 * neither unless a transaction has a witness, which shows segwit even if no rule is listed. */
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

/* BIP 9: a rule marked "!" changes the block, so a miner that does not know it must not go on. */
static bool knows_rules(const json_t *rules, struct problem *problem) {
    for (size_t i = 0; i < json_array_size(rules); i++) {
        const char *rule = text_at(rules, i);
        if (rule && rule[0] == '!' && strcmp(rule, "!segwit") != 0 && strcmp(rule, "!mweb") != 0)
            return fail(problem, "the node's blocks need the rule '%s', which nadir does not know",
                        rule + 1);
    }
    return true;
}

static bool deduct_payments(struct coinbase_terms *terms, struct problem *problem) {
    if (terms->payments.total > terms->reward)
        return fail(problem, "the template's payments come to more than its 'coinbasevalue', "
                             "so its chain counts them in another way; use a pool");
    terms->reward -= terms->payments.total;
    return true;
}

static void finish_job(struct template_job *job, json_t *template,
                       const struct coinbase_terms *terms) {
    const size_t witness_offset = coinbase_build(&job->base, terms);
    const bool has_witness = terms->commitment.length > 0;
    job->witness_offset = has_witness ? witness_offset : 0;
    job->transaction_count = json_array_size(json_object_get(template, "transactions")) + 1;
    job->node_takes_proposals = lists(json_object_get(template, "capabilities"), "proposal");
    job->shape =
        json_pack("[O?, I, I, b, b]", json_object_get(template, "rules"),
                  (json_int_t)json_object_size(template), (json_int_t)terms->payments.count,
                  terms->payload.length > 0, has_witness);
}

static void free_parts(struct job *job) {
    coinbase_job_free_parts(job);
    bytes_free(&((struct template_job *)job)->body);
    json_decref(((struct template_job *)job)->shape);
}

struct node_step template_job_read(struct node_session *session, json_t *template,
                                   const struct bytes *script, const json_t *payee_scripts) {
    struct problem *problem = &session->problem;
    if (!knows_rules(json_object_get(template, "rules"), problem))
        return (struct node_step){.kind = STEP_CANNOT_BUILD};
    struct job *job = job_new(session->algo, sizeof(struct template_job));
    struct template_job *own = (struct template_job *)job;
    job->apply_roll = coinbase_job_apply_roll;
    job->free_parts = free_parts;
    own->base.time_offset = HEADER_TIME;

    struct coinbase_terms terms = {.script = script, .tag = session->random};
    const char *malformed = read_header(&own->base, template);
    malformed = malformed ? malformed : read_body(&own->body, template);
    malformed = malformed ? malformed : read_terms(&terms, template);
    const bool can_build = !malformed &&
                           payments_read(&terms.payments, payee_scripts, template, problem) &&
                           deduct_payments(&terms, problem);
    if (can_build)
        finish_job(own, template, &terms);
    coinbase_terms_free(&terms);
    if (can_build)
        return step_with_job(job);
    job_release(job);
    if (malformed)
        fail(problem, "the template's '%s' is missing or malformed", malformed);
    return (struct node_step){.kind = malformed ? STEP_BAD_WORK : STEP_CANNOT_BUILD};
}

/* Takes the bytes. */
static json_t *as_hex(struct bytes *bytes) {
    char *hex = hex_encode(bytes->data, bytes->length, allocated(malloc(HEX_SIZE(bytes->length))));
    bytes_free(bytes);
    json_t *string = json_string_nocheck(hex);
    free(hex);
    return string;
}

json_t *template_job_block(const struct job *job, const struct nonce_result *share) {
    const struct template_job *own = (const struct template_job *)job;
    uint8_t header[NADIR_MAX_HEADER_BYTES];
    job_write_header(job, share->roll, header);
    algo_write_nonce(job->algo, header, share->nonce);

    struct bytes block = {0};
    bytes_append(&block, header, HEADER_BYTES);
    put_compact_size(&block, own->transaction_count);
    coinbase_write(&block, &own->base, share->roll, own->witness_offset);
    bytes_append(&block, own->body.data, own->body.length);
    return as_hex(&block);
}

json_t *template_job_coinbase(const struct job *job) {
    struct bytes coinbase = {0};
    coinbase_write(&coinbase, (const struct coinbase_job *)job, (struct roll){0}, 0);
    return as_hex(&coinbase);
}
