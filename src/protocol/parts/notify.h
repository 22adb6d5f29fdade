/* The parameters of Stratum V1's mining.notify, for each family of headers (work/layout.h). */
#ifndef NADIR_PROTOCOL_PARTS_NOTIFY_H
#define NADIR_PROTOCOL_PARTS_NOTIFY_H

#include "src/protocol/core/stratum_session.h"

/* Fills in a new job. Returns the name of the field that is malformed, or NULL. */
const char *notify_read(struct job *job, json_t *params, const struct extranonce *extranonce,
                        bool *clean);

/* What mining.submit gives as extranonce2. Returns its length. */
size_t notify_returned_extranonce(const struct job *job, struct roll roll,
                                  uint8_t out[MAX_EXTRANONCE_BYTES]);

#endif
