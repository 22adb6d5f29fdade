#ifndef NADIR_SELFTEST_ENGINE_H
#define NADIR_SELFTEST_ENGINE_H

#include "src/module/algo.h"
#include "src/selftest/tally.h"

/* Holds an engine to the module's known answer, and nonce by nonce to the reference hash, which
 * that answer vouches for. Each of its candidates that fits the card is held to both too. */
void check_engine(struct tally *tally, const struct algo *algo, const struct nadir_engine *engine,
                  int device, const char *where);

#endif
