/* What differs between pool protocols, and what the conversation does for all of them.
 * A function that returns false has set the conversation's `ending`. */
#ifndef NADIR_PROTOCOL_CORE_DIALECT_H
#define NADIR_PROTOCOL_CORE_DIALECT_H

#include "src/protocol/core/stratum_session.h"

enum { SUBSCRIBE_ID = 1, LOGIN_ID, AFTER_LOGIN_ID, CONFIGURE_ID, FIRST_SHARE_ID };

/* A method that the pool calls, and that gets no answer. */
struct notice {
    const char *method;
    bool (*handle)(struct conversation *talk, json_t *params);
};

struct dialect {
    const char *name;
    void (*greet)(struct conversation *talk);
    /* Gets every message that has no method, and passes verdicts on to conversation_verdict. */
    bool (*on_answer)(struct conversation *talk, json_t *answer);
    /* Reads what conversation_offer_job was given, and calls conversation_start_job. */
    bool (*take_job)(struct conversation *talk, json_t *params);
    /* The request that submits a share, from conversation_request. */
    json_t *(*write_share)(const struct conversation *talk, json_int_t id, const struct job *job,
                           const struct share *share);

    /* The rest may be NULL. */
    const struct notice *notices; /* ends with a zero one */
    bool (*read_subscription)(struct conversation *talk, const json_t *result); /* handshake.h */
    void (*tick)(struct conversation *talk);
    /* Brings the job in hand up to date with the search for the pool's difficulty factor. */
    void (*follow_factor)(struct conversation *talk);
};

extern const struct dialect bitcoin_dialect, kawpow_dialect, ethereum_stratum_dialect,
    eth_proxy_dialect;
/* Has no greeting: a conversation turns to it on seeing its first job. */
extern const struct dialect heightless_kawpow_dialect;

/* Takes `params`. */
json_t *conversation_request(json_int_t id, const char *method, json_t *params);
/* Takes the request. */
void conversation_send(struct conversation *talk, json_t *request);

/* Takes the result or the error. A message with no id wants no answer. */
void conversation_answer(struct conversation *talk, json_t *id, json_t *result, json_t *error);
/* For every message that has a method. */
bool conversation_on_request(struct conversation *talk, const char *method, json_t *id,
                             json_t *params);

bool conversation_check_login(struct conversation *talk, const json_t *answer);
void conversation_verdict(struct conversation *talk, const json_t *answer);

/* A job that comes before the login's answer is taken after it. */
bool conversation_offer_job(struct conversation *talk, json_t *params);
/* Takes the job. */
void conversation_start_job(struct conversation *talk, struct job *job, bool clean);

void conversation_note_difficulty(struct conversation *talk, double difficulty);
/* Reads the parameters of mining.set_difficulty. */
bool conversation_read_difficulty(struct conversation *talk, json_t *params);
/* Gives the job the targets that a difficulty stands for. 0 is none given, and counts as 1. */
void conversation_set_targets(const struct conversation *talk, struct job *job, double difficulty);

/* Returns false. */
bool conversation_malformed(struct conversation *talk, const char *message, const char *field);

#endif
