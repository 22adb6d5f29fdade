/* ccminer's JSON config file. What the command line has set stays, with a warning. */
#ifndef NADIR_CLI_OPTIONS_CONFIG_FILE_H
#define NADIR_CLI_OPTIONS_CONFIG_FILE_H

#include "src/cli/options/reader.h"

bool read_config_file(struct options_reader *reader, const char *path);
/* Takes the text, which is NULL if reading the file has failed. */
bool read_config(struct options_reader *reader, const char *path, char *text);

#endif
