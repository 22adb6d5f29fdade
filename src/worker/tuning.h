/* Which variant of a module a card mines with. */
#ifndef NADIR_WORKER_TUNING_H
#define NADIR_WORKER_TUNING_H

#include "src/worker/messages.h"

/* Opens the session, as session_open does, with the variant that was asked for, the remembered one,
 * or the one that the autotune finds. `variant` gets its name. */
bool open_tuned_card(struct session *session, const struct algo *algo,
                     const struct worker_setup *setup, const struct autotune *autotune,
                     char variant[MAX_VARIANT_BYTES]);

#endif
