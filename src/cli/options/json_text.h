/* JSON as people write it: with comments and trailing commas. */
#ifndef NADIR_CLI_OPTIONS_JSON_TEXT_H
#define NADIR_CLI_OPTIONS_JSON_TEXT_H

#include <jansson.h>

#include "src/cli/options/reader.h"

/* Overwrites parts of the text. Returns NULL with a problem that gives the place and quotes the
 * text, but never a password. */
json_t *parse_json_text(struct options_reader *reader, const char *path, char *text);

#endif
