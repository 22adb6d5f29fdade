/* What a misspelt flag or key was meant to be. */
#ifndef NADIR_CLI_OPTIONS_SPELLING_H
#define NADIR_CLI_OPTIONS_SPELLING_H

#include "src/cli/options/flags.h"

enum { MAX_NAME_LENGTH = 60 }; /* of a name in a message, and as far as one is compared */

/* With `of_pool`, among the keys of a config file's pool. */
const struct flag *flag_nearest(const char *name, bool of_pool);

/* Says why that long name, without its hyphens, is no flag: it is unknown, or abbreviates several.
 * Returns false. */
bool fail_misspelt_flag(const char *name, struct problem *problem);

/* The flag's key in a config file's pool. */
const char *pool_key_of(const struct flag *flag);

#endif
