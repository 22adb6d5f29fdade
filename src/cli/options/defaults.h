/* What follows from the flags once all of them are known. */
#ifndef NADIR_CLI_OPTIONS_DEFAULTS_H
#define NADIR_CLI_OPTIONS_DEFAULTS_H

#include "src/cli/options/reader.h"

/* Gives each pool what it inherits, and sets the defaults that depend on the pools. */
bool apply_defaults(struct options_reader *reader);

#endif
