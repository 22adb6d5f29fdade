/* BIP 310: bits of the header's version that a Stratum V1 pool leaves to the miner. */
#ifndef NADIR_PROTOCOL_PARTS_VERSION_ROLLING_H
#define NADIR_PROTOCOL_PARTS_VERSION_ROLLING_H

#include "src/protocol/core/dialect.h"

/* Sends mining.configure. Nothing waits for the answer, since many pools give none. */
bool version_rolling_is_wanted(const struct conversation *talk);
void version_rolling_ask(struct conversation *talk);
/* Ignores every answer but a yes to that. */
void version_rolling_read_answer(struct conversation *talk, const json_t *answer);
/* Handles mining.set_version_mask. */
bool version_rolling_change_mask(struct conversation *talk, json_t *params);

void version_rolling_permit(const struct conversation *talk, struct job *job);
/* Adds mining.submit's sixth parameter, if rolling was agreed. */
void version_rolling_append(const struct conversation *talk, const struct job *job,
                            const struct share *share, json_t *params);

#endif
