#include "src/pool/dialect_cache.h"

#include <string.h>

#include "compat/files.h"
#include "src/base/text_file.h"
#include "src/protocol/core/dialect.h"

static struct greetings all_greetings(const struct algo *algo) {
    if (layout_of(algo))
        return (struct greetings){1, {&bitcoin_dialect}};
    if (has_kawpow_header(algo))
        return (struct greetings){1, {&kawpow_dialect}};
    if (has_dag_header(algo, "ethereum"))
        return (struct greetings){2, {&ethereum_stratum_dialect, &eth_proxy_dialect}};
    return (struct greetings){0};
}

/* The count if there is none. */
static size_t index_of(const struct greetings *greetings, const char *name) {
    size_t index = 0;
    while (index < greetings->count && strcmp(greetings->dialects[index]->name, name) != 0)
        index++;
    return index;
}

struct greetings greetings_for(const struct algo *algo, const char *named) {
    const struct greetings all = all_greetings(algo);
    if (!named)
        return all;
    const size_t index = index_of(&all, named);
    return index < all.count ? (struct greetings){1, {all.dialects[index]}} : (struct greetings){0};
}

static bool find_path(char path[PATH_MAX], const struct endpoint *endpoint) {
    char name[MAX_HOST_BYTES + 32];
    snprintf(name, sizeof name, "dialects-1/%.200s-%d.json", endpoint->host, endpoint->port);
    return user_path(path, FOLDER_CACHE, name);
}

size_t greeting_recall(const struct greetings *greetings, const struct endpoint *endpoint) {
    char path[PATH_MAX];
    json_t *record = greetings->count > 1 && find_path(path, endpoint) ? load_json(path) : NULL;
    const char *name = json_string_value(json_object_get(record, "dialect"));
    const size_t index = name ? index_of(greetings, name) : 0;
    json_decref(record);
    return index < greetings->count ? index : 0;
}

/* Without a cache the next run has to find out again, which is no reason to stop. */
void greeting_remember(const struct greetings *greetings, const struct endpoint *endpoint,
                       size_t index) {
    char path[PATH_MAX];
    if (index == greeting_recall(greetings, endpoint) || !find_path(path, endpoint))
        return;
    json_t *record = json_pack("{s:s}", "dialect", greetings->dialects[index]->name);
    save_json(path, record);
    json_decref(record);
}
