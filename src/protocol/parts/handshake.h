/* mining.subscribe and then mining.authorize, with which most dialects begin. */
#ifndef NADIR_PROTOCOL_PARTS_HANDSHAKE_H
#define NADIR_PROTOCOL_PARTS_HANDSHAKE_H

#include "src/protocol/core/stratum_session.h"

/* `parameter` is NULL, or what the dialect sends there: a protocol's name, or a resume token. */
void handshake_subscribe(struct stratum_session *session, const char *parameter);

/* These serve as a dialect's `greet` and `on_answer`. The second needs its `read_subscription`. */
void handshake_greet(struct stratum_session *session);
bool handshake_on_answer(struct stratum_session *session, json_t *answer);

#endif
