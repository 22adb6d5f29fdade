/* A variant is what --cpu-variant and --cuda-variant name: an engine, or some of an engine's
 * candidates (miner.h) with commas between. Parts that it does not name use their default. */
#ifndef NADIR_MODULE_VARIANT_H
#define NADIR_MODULE_VARIANT_H

#include "src/base/memory.h"
#include "src/module/algo.h"

enum { MAX_VARIANT_BYTES = 256 };

/* Whether the engine is for that back end, runs on this CPU, and has the variant unless that is
 * NULL. */
bool engine_fits(const struct nadir_engine *engine, enum nadir_backend backend,
                 const char *variant);
/* The first engine that fits, or NULL. */
const struct nadir_engine *engine_of_variant(const struct algo *algo, enum nadir_backend backend,
                                             const char *variant);
/* Returns false past the engine's last candidate. */
bool engine_candidate(const struct nadir_engine *engine, uint32_t index,
                      struct nadir_candidate *candidate);
bool variant_names(const char *variant, const struct nadir_candidate *candidate);

/* Appends a space and a name for each engine that fits, and for each of its candidates. */
void variants_print(struct bytes *text, const struct algo *algo, enum nadir_backend backend);

#endif
