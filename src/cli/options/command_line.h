#ifndef NADIR_CLI_OPTIONS_COMMAND_LINE_H
#define NADIR_CLI_OPTIONS_COMMAND_LINE_H

#include "src/cli/options/reader.h"

/* Overwrites the passwords in `argv`. */
bool read_command_line(struct options_reader *reader, int argc, char **argv);

#endif
