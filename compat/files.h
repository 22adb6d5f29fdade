/* Where a user's files go, and writing one so that it is whole or absent. */
#ifndef NADIR_COMPAT_FILES_H
#define NADIR_COMPAT_FILES_H

#include <jansson.h>
#include <limits.h>
#include <stdbool.h>

enum user_folder {
    FOLDER_CACHE, /* what may be deleted at any time */
    FOLDER_STATE, /* what must outlast the run */
};

/* The path of `name` under nadir's part of that folder. False if the user has no such folder. */
bool user_path(char path[PATH_MAX], enum user_folder folder, const char *name);

/* NULL unless the file holds JSON. Never blocks, even on a pipe. */
json_t *load_json(const char *path);

/* Makes any missing folders, and replaces the file at one stroke. On success the file has reached
 * the disk. Returns 0 or an errno. */
int save_json(const char *path, const json_t *content);

/* Opens /dev/null as each standard stream that is closed, or a socket would take its number. */
void reserve_standard_streams(void);

#endif
