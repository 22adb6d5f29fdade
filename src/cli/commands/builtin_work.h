/* Work made up on the spot, which earns nothing: for --demo and --benchmark. */
#ifndef NADIR_CLI_COMMANDS_BUILTIN_WORK_H
#define NADIR_CLI_COMMANDS_BUILTIN_WORK_H

#include "src/cli/options/options.h"
#include "src/job/source.h"

/* With `wants_shares` the target follows the hash rate, and each share is judged as a pool would.
 * Without, the target is zero. Release the result with free(). */
struct source *builtin_source_new(const struct algo *algo, const struct options *options,
                                  bool wants_shares);

#endif
