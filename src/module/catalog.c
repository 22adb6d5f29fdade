#include "src/module/catalog.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compat/files.h"
#include "compat/library.h"
#include "src/base/log.h"
#include "src/base/memory.h"

enum { MAX_NAME = 64, MAX_TYPOS = 2 };

static const struct algo *lookup(const struct catalog *catalog, const char *name) {
    for (size_t i = 0; i < catalog->count; i++)
        if (algo_answers_to(&catalog->algos[i], name))
            return &catalog->algos[i];
    return NULL;
}

/* For NAME:NUMBER, this gives the family. */
static const struct algo *lookup_typed(const struct catalog *catalog, const char *typed) {
    char *family = format_text("%.*s", (int)strcspn(typed, ":"), typed);
    const struct algo *found = lookup(catalog, typed);
    if (!found)
        found = lookup(catalog, family);
    free(family);
    return found;
}

static bool take(struct algo *algo, const struct algo *found, const char *typed,
                 struct problem *problem) {
    if (typed && !algo_answers_to(found, typed))
        return algo_adopt_member(algo, found, strchr(typed, ':') + 1, problem);
    *algo = *found;
    return true;
}

static bool add_file(struct catalog *catalog, const char *path, struct problem *problem) {
    const struct nadir_algo *description = algo_open_module(path, problem);
    if (!description)
        return false;
    for (struct algo algo; description; description = algo.module.next) {
        if (!algo_adopt(&algo, description, path, problem))
            return false;
        if (lookup(catalog, algo.module.name))
            continue;
        catalog->algos = allocated(realloc(catalog->algos, (catalog->count + 1) * sizeof algo));
        catalog->algos[catalog->count++] = algo;
    }
    return true;
}

static void add_if_module(void *files, const char *path) {
    const char *name = strrchr(path, '/') + 1;
    const char *suffix = strrchr(name, '.');
    if (*name != '.' && suffix && strcmp(suffix, LIBRARY_SUFFIX) == 0)
        bytes_append(files, path, strlen(path) + 1);
}

/* The paths of all module files in search order, each ending in a zero byte. */
static struct bytes list_files(void) {
    static const char *const beside_program[] = {"modules", "../lib/nadir"};
    struct bytes files = {0};
    const char *variable = getenv("NADIR_MODULE_PATH");
    char *folders = format_text("%s", variable ? variable : "");
    for (char *rest = folders; rest;)
        folder_visit(text_split(&rest, FOLDER_LIST_SEPARATOR), add_if_module, &files);
    free(folders);
    for (size_t i = 0; i < COUNT_OF(beside_program); i++) {
        char folder[PATH_MAX];
        if (path_beside(folder, NULL, beside_program[i]))
            folder_visit(folder, add_if_module, &files);
    }
    return files;
}

static const char *next_file(const struct bytes *files, const char *file) {
    const char *first = (const char *)files->data;
    const char *next = file ? strchr(file, '\0') + 1 : first;
    return first && next < first + files->length ? next : NULL;
}

void catalog_load(struct catalog *catalog) {
    *catalog = (struct catalog){0};
    struct bytes files = list_files();
    for (const char *file = NULL; (file = next_file(&files, file));) {
        struct problem problem;
        if (!add_file(catalog, file, &problem)) {
            log_line(LOG_WARNING, "%s", problem.text);
            catalog->unusable_files++;
        }
    }
    bytes_free(&files);
}

void catalog_free(struct catalog *catalog) { free(catalog->algos); }

/* Levenshtein distance, ignoring case. */
static size_t count_typos(const char *typed, const char *name) {
    const size_t length = strlen(name);
    if (length >= MAX_NAME)
        return SIZE_MAX;
    size_t row[MAX_NAME];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replace = diagonal + (tolower((unsigned char)*typed) != name[j - 1]);
            const size_t skip = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < skip ? replace : skip;
        }
    }
    return row[length];
}

/* nadir ships no module for these, and should not call them typos. */
static bool is_only_in_ccminer(const char *typed) {
    static const char *const names[] = {"cryptolight",
                                        "cryptonight",
                                        "cryptonight-light",
                                        "cryptonight-lite",
                                        "equi",
                                        "equihash",
                                        "graft",
                                        "heavy",
                                        "mjollnir",
                                        "monero",
                                        "scrypt-jane",
                                        "stellite",
                                        "wildkeccak",
                                        NULL};
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, ":"), typed);
    return text_index_in(name, names) >= 0;
}

static bool fail_unknown(const struct catalog *catalog, const char *typed,
                         struct problem *problem) {
    if (is_only_in_ccminer(typed))
        return fail(problem, "Unknown algo parameter '%s': ccminer has it, and nadir does not",
                    typed);
    const char *nearest = NULL;
    size_t fewest = MAX_TYPOS + 1;
    for (size_t i = 0; i < catalog->count; i++) {
        const struct nadir_algo *module = &catalog->algos[i].module;
        const char *const *alias = module->aliases;
        for (const char *name = module->name; name; name = *alias++) {
            const size_t typos = count_typos(typed, name);
            if (typos < fewest) {
                fewest = typos;
                nearest = name;
            }
        }
    }
    if (nearest)
        return fail(problem, "Unknown algo parameter '%s'; did you mean '%s'?", typed, nearest);
    return fail(problem, "Unknown algo parameter '%s'; %s", typed,
                catalog->count ? "--list-algos shows the names"
                               : "no modules were found (see NADIR_MODULE_PATH)");
}

bool catalog_find_in_file(const char *path, const char *name, struct algo *algo,
                          struct problem *problem) {
    struct catalog catalog = {0};
    bool found = add_file(&catalog, path, problem);
    if (found) {
        const struct algo *match = name ? lookup_typed(&catalog, name) : catalog.algos;
        found = match ? take(algo, match, name, problem)
                      : fail(problem, "%s holds no algorithm '%s'", path, name);
    }
    catalog_free(&catalog);
    return found;
}

static bool is_named(const char *path, const char *name) {
    const char *base = strrchr(path, '/') + 1;
    const size_t length = strcspn(name, ":");
    return strncasecmp(base, name, length) == 0 && strcmp(base + length, LIBRARY_SUFFIX) == 0;
}

bool catalog_find(const char *name, struct algo *algo, struct problem *problem) {
    if (strchr(name, '/'))
        return catalog_find_in_file(name, NULL, algo, problem);

    /* A file of that name spares loading the others, and its faults are the answer. */
    struct bytes files = list_files();
    const char *file = next_file(&files, NULL);
    while (file && !is_named(file, name))
        file = next_file(&files, file);
    const bool named = file != NULL;
    const bool loaded = named && catalog_find_in_file(file, name, algo, problem);
    bytes_free(&files);
    if (named)
        return loaded;

    struct catalog catalog;
    catalog_load(&catalog);
    const struct algo *match = lookup_typed(&catalog, name);
    const bool found =
        match ? take(algo, match, name, problem) : fail_unknown(&catalog, name, problem);
    catalog_free(&catalog);
    return found;
}
