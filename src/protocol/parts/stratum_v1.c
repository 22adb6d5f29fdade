/* Stratum V1, in which the miner builds the header, most often around a coinbase. */
#include <string.h>

#include "src/base/hex.h"
#include "src/protocol/core/message.h"
#include "src/protocol/parts/handshake.h"
#include "src/protocol/parts/notify.h"
#include "src/protocol/parts/version_rolling.h"

static bool read_extranonce(const json_t *prefix, const json_t *own_bytes,
                            struct extranonce *extranonce) {
    const json_int_t own = json_is_integer(own_bytes) ? json_integer_value(own_bytes) : -1;
    struct extranonce read = {.prefix_bytes = json_string_length(prefix) / 2,
                              .own_bytes = (size_t)own};
    if (own < 0 || own > MAX_EXTRANONCE_BYTES || read.prefix_bytes > MAX_EXTRANONCE_BYTES ||
        !hex_decode(json_string_value(prefix), read.prefix, read.prefix_bytes))
        return false;
    *extranonce = read;
    return true;
}

static bool take_job(struct conversation *talk, json_t *params) {
    struct job *job = job_new(talk->algo);
    bool clean;
    const char *fault = notify_read(job, params, &talk->extranonce, &clean);
    if (fault) {
        job_free(job);
        return conversation_malformed(talk, "mining.notify", fault);
    }
    conversation_set_targets(talk, job, talk->difficulty);
    talk->job_difficulty = talk->difficulty;
    version_rolling_permit(talk, job);
    conversation_start_job(talk, job, clean);
    return true;
}

static bool on_set_difficulty(struct conversation *talk, json_t *params) {
    if (!conversation_read_difficulty(talk, params))
        return false;
    /* Pools disagree on when it applies, so the job in hand gets the harder of the two. */
    if (talk->job && talk->difficulty > talk->job_difficulty) {
        conversation_set_targets(talk, talk->job, talk->difficulty);
        talk->job_difficulty = talk->difficulty;
        talk->sink->retarget(talk->sink, talk->job);
    }
    return true;
}

static void follow_factor(struct conversation *talk) {
    struct job *job = talk->job;
    if (!job)
        return;
    const struct job before = *job;
    conversation_set_targets(talk, job, talk->job_difficulty);
    if (job->difficulty_factor != before.difficulty_factor ||
        memcmp(job->probe_target, before.probe_target, sizeof job->probe_target) != 0)
        talk->sink->retarget(talk->sink, job);
}

static bool on_set_extranonce(struct conversation *talk, json_t *params) {
    return read_extranonce(json_array_get(params, 0), json_array_get(params, 1),
                           &talk->extranonce) ||
           conversation_malformed(talk, "mining.set_extranonce", "extranonce");
}

static void greet(struct conversation *talk) {
    const bool configures = !talk->plain && version_rolling_is_wanted(talk);
    const bool resumes = !talk->plain && *talk->session;
    talk->greeted_with_extras = configures || resumes;
    if (configures)
        version_rolling_ask(talk);
    handshake_subscribe(talk, resumes ? talk->session : NULL);
}

static bool on_answer(struct conversation *talk, json_t *answer) {
    version_rolling_read_answer(talk, answer);
    return handshake_on_answer(talk, answer);
}

/* The id of the subscription to jobs names the session. It comes alone, or anywhere in a list. */
static const char *find_session(const json_t *subscriptions) {
    for (size_t i = 0; i < json_array_size(subscriptions); i++) {
        const json_t *item = json_array_get(subscriptions, i);
        const json_t *pair = json_is_array(item) ? item : subscriptions;
        if (text_at(pair, 0) && strcmp(text_at(pair, 0), "mining.notify") == 0)
            return text_at(pair, 1);
    }
    return NULL;
}

static bool read_subscription(struct conversation *talk, const json_t *result) {
    const char *session = find_session(json_array_get(result, 0));
    const bool fits = session && strlen(session) < sizeof talk->session;
    snprintf(talk->session, sizeof talk->session, "%s", fits ? session : "");
    return read_extranonce(json_array_get(result, 1), json_array_get(result, 2), &talk->extranonce);
}

static json_t *write_share(const struct conversation *talk, json_int_t id, const struct job *job,
                           const struct share *share) {
    uint8_t extranonce[MAX_EXTRANONCE_BYTES];
    char extranonce_hex[HEX_SIZE(MAX_EXTRANONCE_BYTES)];
    char time_hex[HEX_SIZE(4)];
    char nonce_hex[HEX_SIZE(4)];
    const size_t extranonce_bytes = notify_returned_extranonce(job, share->roll, extranonce);
    json_t *params = json_pack("[s, O, s, s, s]", talk->endpoint->user, job->origin,
                               hex_encode(extranonce, extranonce_bytes, extranonce_hex),
                               hex_encode_reversed(&share->roll.time, 4, time_hex),
                               hex_encode_reversed(&share->nonce, 4, nonce_hex));
    version_rolling_append(talk, job, share, params);
    return conversation_request(id, "mining.submit", params);
}

static const struct notice notices[] = {
    {"mining.notify", conversation_offer_job},
    {"mining.set_difficulty", on_set_difficulty},
    {"mining.set_extranonce", on_set_extranonce},
    {"mining.set_version_mask", version_rolling_change_mask},
    {0},
};

const struct dialect bitcoin_dialect = {
    .name = "Stratum V1",
    .greet = greet,
    .on_answer = on_answer,
    .take_job = take_job,
    .write_share = write_share,
    .notices = notices,
    .read_subscription = read_subscription,
    .follow_factor = follow_factor,
};
