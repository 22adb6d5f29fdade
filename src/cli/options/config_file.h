/* ccminer's JSON config file. What the command line has set stays, with a warning. */
#ifndef NADIR_CLI_OPTIONS_CONFIG_FILE_H
#define NADIR_CLI_OPTIONS_CONFIG_FILE_H

#include "src/cli/options/reading.h"

bool read_config_file(struct reading *reading, const char *path);
/* Takes the text, which is NULL if reading the file has failed. */
bool read_config(struct reading *reading, const char *path, char *text);

#endif
