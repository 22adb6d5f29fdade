/* JSON as people write and save it: with comments, trailing commas, a byte order mark, in UTF-16.
 */
#ifndef NADIR_CLI_OPTIONS_JSON_TEXT_H
#define NADIR_CLI_OPTIONS_JSON_TEXT_H

#include <jansson.h>

#include "src/cli/options/reading.h"

/* Returns NULL with a problem that gives the place and the text, but never a password. */
json_t *parse_json_text(struct reading *reading, const char *path, const uint8_t *data,
                        size_t length);

#endif
