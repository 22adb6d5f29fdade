#include "src/worker/tune_cache.h"

#include <ctype.h>
#include <string.h>

#include "compat/files.h"
#include "src/base/text_file.h"

/* Another format gets another folder, so that releases can share a home. */
#define FOLDER "kernels-1"

static bool find_path(char path[PATH_MAX], const struct algo *algo, const struct gpu_info *gpu) {
    char name[128];
    snprintf(name, sizeof name, "%.64s-%s", algo->module.name, gpu->pci_address);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '-';
    char file[sizeof name + sizeof FOLDER "/.json"];
    snprintf(file, sizeof file, FOLDER "/%s.json", name);
    return user_path(path, FOLDER_CACHE, file);
}

/* What a timing holds for. A file's size and time tell one build of it from the next. */
static json_t *circumstances(const struct algo *algo, const struct gpu_info *gpu) {
    const struct file_stamp module = file_stamp_of(algo->path);
    return json_pack("{s:s, s:s, s:[I, I], s:s, s:i, s:[I, I]}", "nadir", PACKAGE_VERSION, "algo",
                     algo->module.name, "module", (json_int_t)module.bytes,
                     (json_int_t)module.modified_at, "card", gpu->name, "sm_count", gpu->sm_count,
                     "driver", (json_int_t)gpu->driver.bytes, (json_int_t)gpu->driver.modified_at);
}

void tune_cache_read(const struct algo *algo, const struct gpu_info *gpu,
                     char variant[MAX_VARIANT_BYTES]) {
    char path[PATH_MAX];
    json_t *record = find_path(path, algo, gpu) ? load_json(path) : NULL;
    json_t *present = circumstances(algo, gpu);
    const char *winner = json_string_value(json_object_get(record, "winner"));
    if (winner && json_equal(json_object_get(record, "timed_with"), present))
        snprintf(variant, MAX_VARIANT_BYTES, "%s", winner);
    json_decref(present);
    json_decref(record);
}

bool tune_cache_write(const struct algo *algo, const struct gpu_info *gpu, const char *variant,
                      struct problem *problem) {
    char path[PATH_MAX];
    if (!find_path(path, algo, gpu))
        return fail(problem, "neither XDG_CACHE_HOME nor HOME names a folder");
    json_t *record =
        json_pack("{s:s, s:o}", "winner", variant, "timed_with", circumstances(algo, gpu));
    const int error = save_json(path, record);
    json_decref(record);
    return error == 0 || fail(problem, "%s: %s", strerror(error), path);
}
