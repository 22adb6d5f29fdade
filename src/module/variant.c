#include "src/module/variant.h"

#include <string.h>

#include "src/base/text.h"
#include "src/module/features.h"

bool engine_candidate(const struct nadir_engine *engine, uint32_t index,
                      struct nadir_candidate *candidate) {
    *candidate = (struct nadir_candidate){.size = sizeof *candidate};
    return engine->list_candidate && engine->list_candidate(engine, index, candidate);
}

bool variant_names(const char *variant, const struct nadir_candidate *candidate) {
    for (const char *word = variant;; word++) {
        const size_t length = strcspn(word, ",");
        if (length == strlen(candidate->name) && strncasecmp(word, candidate->name, length) == 0)
            return true;
        word += length;
        if (!*word)
            return false;
    }
}

/* Whether each word names a candidate, and each for another part. */
static bool has_candidates(const struct nadir_engine *engine, const char *variant) {
    size_t words = 1;
    for (const char *at = variant; *at; at++)
        words += *at == ',';
    size_t parts = 0;
    uint32_t last_part = 0;
    struct nadir_candidate candidate;
    for (uint32_t i = 0; engine_candidate(engine, i, &candidate); i++)
        if (variant_names(variant, &candidate) && (parts == 0 || candidate.part != last_part)) {
            parts++;
            last_part = candidate.part;
        }
    return parts == words && strlen(variant) < MAX_VARIANT_BYTES;
}

bool engine_fits(const struct nadir_engine *engine, enum nadir_backend backend,
                 const char *variant) {
    return engine->backend == backend && cpu_has(engine->cpu_features) &&
           (!variant || strcasecmp(variant, engine->name) == 0 || has_candidates(engine, variant));
}

const struct nadir_engine *engine_of_variant(const struct algo *algo, enum nadir_backend backend,
                                             const char *variant) {
    for (size_t i = 0; i < algo->engine_count; i++)
        if (engine_fits(&algo->engines[i], backend, variant))
            return &algo->engines[i];
    return NULL;
}

void variants_print(struct bytes *text, const struct algo *algo, enum nadir_backend backend) {
    bytes_print(text, "%s", "");
    for (size_t i = 0; i < algo->engine_count; i++) {
        const struct nadir_engine *engine = &algo->engines[i];
        if (!engine_fits(engine, backend, NULL))
            continue;
        bytes_print(text, " %s", engine->name);
        struct nadir_candidate candidate;
        for (uint32_t index = 0; engine_candidate(engine, index, &candidate); index++)
            bytes_print(text, " %s", candidate.name);
    }
}
