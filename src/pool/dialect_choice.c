#include "src/pool/dialect_choice.h"

#include <string.h>

#include "compat/files.h"
#include "src/base/text.h"
#include "src/base/text_file.h"
#include "src/protocol/core/message.h"

/* open-ethereum-pool bans an address at its fifth mining.subscribe within this time. */
#define BAN_MEMORY_SECONDS 3600.0
enum { MOST_REFUSALS = 2 };

static bool find_path(char path[PATH_MAX], const struct endpoint *endpoint) {
    return user_path(path, FOLDER_CACHE,
                     short_text("dialects-1/%.200s-%d.json", endpoint->host, endpoint->port).text);
}

/* Returns the place of the saved dialect, or 0. */
static size_t recall(const struct dialect_choice *choice, const struct endpoint *endpoint) {
    char path[PATH_MAX];
    json_t *record = choice->count > 1 && find_path(path, endpoint) ? load_json(path) : NULL;
    const char *name = text_of(record, "dialect");
    size_t place = 0;
    for (size_t i = 0; name && i < choice->count; i++)
        if (strcmp(choice->dialects[i]->name, name) == 0)
            place = i;
    json_decref(record);
    return place;
}

struct dialect_choice dialect_choice_for(const struct family *family,
                                         const struct endpoint *endpoint) {
    struct dialect_choice choice = {0};
    for (size_t i = 0; i < MAX_DIALECTS && family->dialects[i]; i++)
        if (!endpoint->dialect || endpoint->dialect == family->dialects[i])
            choice.dialects[choice.count++] = family->dialects[i];
    choice.current = recall(&choice, endpoint);
    return choice;
}

/* The later dialects begin with a login, which any pool may refuse without taking offence. */
void dialect_choice_advance(struct dialect_choice *choice, bool was_refused, double now) {
    if (now - choice->refusals_since > BAN_MEMORY_SECONDS)
        choice->refusals = 0;
    if (choice->current == 0 && was_refused && choice->refusals++ == 0)
        choice->refusals_since = now;
    choice->current = (choice->current + 1) % choice->count;
    if (choice->current == 0 && choice->refusals >= MOST_REFUSALS)
        choice->current = 1;
}

/* Without the file the next run has to find out again, which is no reason to stop. */
void dialect_choice_save(const struct dialect_choice *choice, const struct endpoint *endpoint) {
    char path[PATH_MAX];
    if (choice->current == recall(choice, endpoint) || !find_path(path, endpoint))
        return;
    json_t *record = json_pack("{s:s}", "dialect", choice->dialects[choice->current]->name);
    save_json(path, record);
    json_decref(record);
}
