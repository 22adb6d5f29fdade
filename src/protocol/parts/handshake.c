#include "src/protocol/parts/handshake.h"

#include "src/pool/transport/transfers.h"
#include "src/protocol/core/message.h"

void handshake_subscribe(struct conversation *talk, const char *parameter) {
    conversation_send(talk, conversation_request(SUBSCRIBE_ID, "mining.subscribe",
                                                 json_pack("[s, s*]", USER_AGENT, parameter)));
}

void handshake_greet(struct conversation *talk) { handshake_subscribe(talk, NULL); }

static bool on_subscribed(struct conversation *talk, const json_t *answer) {
    const char *refusal = refusal_in(answer);
    if (refusal)
        return fail(&talk->ending, "the pool refused mining.subscribe: %s", refusal);
    if (!talk->dialect->read_subscription(talk, json_object_get(answer, "result")))
        return conversation_malformed(talk, "answer to mining.subscribe", "extranonce");
    talk->subscribed = true;
    json_t *login = json_pack("[s, s]", talk->endpoint->user, talk->endpoint->password);
    conversation_send(talk, conversation_request(LOGIN_ID, "mining.authorize", login));
    return true;
}

static bool on_authorized(struct conversation *talk, const json_t *answer) {
    if (!conversation_check_login(talk, answer))
        return false;
    if (talk->options->no_extranonce || talk->modest)
        return true;
    talk->extranonce_asked_at = talk->now; /* what the answer says, if any comes, does not matter */
    conversation_send(
        talk, conversation_request(AFTER_LOGIN_ID, "mining.extranonce.subscribe", json_array()));
    return true;
}

bool handshake_on_answer(struct conversation *talk, json_t *answer) {
    if (id_of(answer) == SUBSCRIBE_ID && !talk->subscribed)
        return on_subscribed(talk, answer);
    if (id_of(answer) == LOGIN_ID && talk->subscribed && !talk->authorized)
        return on_authorized(talk, answer);
    if (id_of(answer) == AFTER_LOGIN_ID || id_of(answer) >= FIRST_SHARE_ID)
        talk->extranonce_asked_at = 0;
    conversation_verdict(talk, answer);
    return true;
}

bool handshake_read_prefix(struct conversation *talk, const json_t *result) {
    return nonce_prefix_read(&talk->prefix, json_array_get(result, 1));
}

bool handshake_change_prefix(struct conversation *talk, json_t *params) {
    const json_t *prefix = json_array_get(params, 0);
    return (prefix && nonce_prefix_read(&talk->prefix, prefix)) ||
           conversation_malformed(talk, "mining.set_extranonce", "extranonce");
}
