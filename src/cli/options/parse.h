/* Reads the options: first the command line, then the config file. */
#ifndef NADIR_CLI_OPTIONS_PARSE_H
#define NADIR_CLI_OPTIONS_PARSE_H

#include "src/cli/options/options.h"

/* Blanks passwords in `argv`, which other users can read. Call options_free in either case. */
bool options_parse(struct options *options, int argc, char **argv, struct problem *problem);
void options_free(struct options *options);

#endif
