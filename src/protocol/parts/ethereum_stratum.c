/* NiceHash's EthereumStratum/1.0.0: a difficulty, a nonce prefix, and jobs with no height. */
#include <string.h>

#include "src/protocol/parts/handshake.h"

enum notify_field { NOTIFY_ID, NOTIFY_SEED, NOTIFY_HEADER, NOTIFY_CLEAN };
enum origin_field { ORIGIN_JOB_ID, ORIGIN_PREFIX_DIGITS };

static void greet(struct conversation *talk) { handshake_subscribe(talk, ETHEREUM_STRATUM); }

/* A pool that does not repeat the name may be one that says yes to anything. Only a job tells. */
static bool read_subscription(struct conversation *talk, const json_t *result) {
    const char *protocol = json_string_value(json_array_get(json_array_get(result, 0), 2));
    talk->understood |= protocol && strcmp(protocol, ETHEREUM_STRATUM) == 0;
    return handshake_read_prefix(talk, result);
}

static bool take_job(struct conversation *talk, json_t *params) {
    const json_t *clean = json_array_get(params, NOTIFY_CLEAN);
    /* Pools that put a target there begin as this dialect does, and go on as KawPow's. */
    if (json_is_string(clean) && !talk->job) {
        talk->dialect = &heightless_kawpow_dialect;
        return talk->dialect->take_job(talk, params);
    }
    if (json_is_string(clean))
        return conversation_malformed(talk, "mining.notify", "clean flag");
    json_t *id = json_array_get(params, NOTIFY_ID);
    if (!json_is_string(id))
        return conversation_malformed(talk, "mining.notify", "job id");
    struct job *job = dag_job_new(talk->algo, talk->prefix, talk->random);
    if (!dag_job_read_header(job, json_array_get(params, NOTIFY_HEADER), &talk->ending) ||
        !dag_job_read_epoch(job, talk->algo, json_array_get(params, NOTIFY_SEED), NULL, 0,
                            &talk->ending)) {
        job_free(job);
        return false;
    }
    conversation_set_targets(talk, job, talk->difficulty);
    job->origin = json_pack("[O, i]", id, (int)talk->prefix.digits);
    conversation_start_job(talk, job, json_is_true(clean));
    return true;
}

/* The nonce goes without the prefix that its job had. */
static json_t *write_share(const struct conversation *talk, json_int_t id, const struct job *job,
                           const struct share *share) {
    const struct dag_share_text text = dag_share_text(job, share);
    const json_int_t digits = json_integer_value(json_array_get(job->origin, ORIGIN_PREFIX_DIGITS));
    return conversation_request(id, "mining.submit",
                                json_pack("[s, O, s]", talk->endpoint->user,
                                          json_array_get(job->origin, ORIGIN_JOB_ID),
                                          text.nonce + digits));
}

/* A difficulty and a prefix hold from the next job on. */
static const struct notice notices[] = {
    {"mining.notify", conversation_offer_job},
    {"mining.set_difficulty", conversation_read_difficulty},
    {"mining.set_extranonce", handshake_change_prefix},
    {0},
};

const struct dialect ethereum_stratum_dialect = {
    .name = ETHEREUM_STRATUM,
    .greet = greet,
    .on_answer = handshake_on_answer,
    .take_job = take_job,
    .write_share = write_share,
    .notices = notices,
    .read_subscription = read_subscription,
};
