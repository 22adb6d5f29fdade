/* The one reader of text files. It takes what editors on Windows save too: UTF-8 with a byte
 * order mark, and UTF-16 with one. */
#ifndef NADIR_BASE_TEXT_FILE_H
#define NADIR_BASE_TEXT_FILE_H

#include <jansson.h>

#include "src/base/problem.h"

/* A config file may be a pipe, but nothing that the loop reads may hold it up. */
enum pipe_policy { WAIT_FOR_PIPE, NEVER_WAIT };

/* Returns the text as plain UTF-8, for free(), or NULL with a problem that names the file. */
char *text_file_read(const char *path, unsigned most_mib, enum pipe_policy policy,
                     struct problem *problem);

/* The same for a file's bytes that have been read already. */
char *text_file_decode(const char *path, const void *data, size_t length, struct problem *problem);

/* For the files that nadir itself saves. Returns NULL unless the file holds JSON. */
json_t *load_json(const char *path);

#endif
