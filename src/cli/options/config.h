/* ccminer's JSON config file. What the command line has set stays, with a warning. */
#ifndef NADIR_CLI_OPTIONS_CONFIG_H
#define NADIR_CLI_OPTIONS_CONFIG_H

#include "src/cli/options/reading.h"

bool read_config_file(struct reading *reading, const char *path);
bool read_config(struct reading *reading, const char *path, const uint8_t *data, size_t length);

#endif
