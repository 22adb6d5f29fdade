/* Finding algorithms. The search path is the folders in NADIR_MODULE_PATH, then `modules` beside
 * the program, then ../lib/nadir from there. The first algorithm with a name wins. */
#ifndef NADIR_MODULE_CATALOG_H
#define NADIR_MODULE_CATALOG_H

#include "src/module/algo.h"

struct catalog {
    struct algo *algos;
    size_t count;
    size_t unusable_files;
};

/* Loads every module on the search path, with a warning for each file that is none. */
void catalog_load(struct catalog *catalog);
void catalog_free(struct catalog *catalog);

/* `name` is a name or an alias in any letter case, perhaps followed by :NUMBER; or with a slash
 * in it, a module's path. */
bool catalog_find(const char *name, struct algo *algo, struct problem *problem);
bool catalog_find_in_file(const char *path, const char *name, struct algo *algo,
                          struct problem *problem);

#endif
