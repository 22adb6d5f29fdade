/* mining.subscribe and then mining.authorize, with which most dialects begin. */
#ifndef NADIR_PROTOCOL_PARTS_HANDSHAKE_H
#define NADIR_PROTOCOL_PARTS_HANDSHAKE_H

#include "src/protocol/core/dialect.h"

/* The second parameter, unless NULL, is a protocol or a session, as the dialect has it. */
void handshake_subscribe(struct conversation *talk, const char *parameter);

/* A dialect's `greet` and `on_answer`. The second needs its `read_subscription`. */
void handshake_greet(struct conversation *talk);
bool handshake_on_answer(struct conversation *talk, json_t *answer);

/* A `read_subscription` and a handler of mining.set_extranonce, for pools that share out nonces. */
bool handshake_read_prefix(struct conversation *talk, const json_t *result);
bool handshake_change_prefix(struct conversation *talk, json_t *params);

#endif
