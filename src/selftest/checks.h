/* The checks of --selftest. Those on the CPU run on each variant that it has. */
#ifndef NADIR_SELFTEST_CHECKS_H
#define NADIR_SELFTEST_CHECKS_H

#include "src/devices/plan.h"
#include "src/selftest/tally.h"

/* The reduction core. `only_variant` may be NULL. */
void check_core_on_cpu(struct tally *tally, const char *only_variant);
void check_core_on_gpu(struct tally *tally, const struct device *device);

/* libnadir-reduce: every operation, against a plain loop. */
void check_reductions_on_cpu(struct tally *tally);
void check_reductions_on_gpu(struct tally *tally, const struct device *device);

/* Holds an engine to the module's known answer, and nonce by nonce to the reference hash, which
 * that answer vouches for. Each of its candidates that fits the card is held to both too. */
void check_engine(struct tally *tally, const struct algo *algo, const struct nadir_engine *engine,
                  int device, const char *where);

#endif
