/* Work that is made up on the spot, and earns nothing: for --demo and --benchmark. */
#ifndef NADIR_CLI_COMMANDS_BUILTIN_WORK_H
#define NADIR_CLI_COMMANDS_BUILTIN_WORK_H

#include "src/job/source.h"

/* With `wants_shares` the target follows the hash rate, and each share is judged as a pool would.
 * Without, the target is zero. `height` is NULL for the default. The result is for free(). */
struct source *builtin_source_new(const struct algo *algo, bool wants_shares,
                                  const uint64_t *height, struct mining_limits limits);

#endif
