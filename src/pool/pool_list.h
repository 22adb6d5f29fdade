/* All the pools and nodes of a run, as one source. It mines on the first that has work, and keeps
 * probing those before it. */
#ifndef NADIR_POOL_POOL_LIST_H
#define NADIR_POOL_POOL_LIST_H

#include "src/pool/pool.h"

/* `algo` is that of `options->algo`. NULL if a pool or a flag is unusable. */
struct source *roster_new(const struct options *options, const struct algo *algo,
                          struct problem *problem);
/* For one pool out of those that roster_new took. It ends after that long without work. */
struct source *roster_new_trial(const struct options *options, const struct algo *algo,
                                unsigned index, double longest_wait, struct problem *problem);
void roster_free(struct source *source);

/* The options for its supervisor, whose limits end the run: so none if they rotate pools. */
const struct options *roster_run_options(const struct source *source);
const struct member *roster_member(const struct source *source, unsigned index);

#endif
