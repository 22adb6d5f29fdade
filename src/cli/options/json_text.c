#include "src/cli/options/json_text.h"

#include <string.h>

#include "src/cli/options/pasted.h"

enum { MAX_QUOTED_BYTES = 80 };
#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789-_"

static size_t comment_at(const char *text) {
    if (*text == '#' || strncmp(text, "//", 2) == 0)
        return strcspn(text, "\r\n");
    if (strncmp(text, "/*", 2) != 0)
        return 0;
    const char *end = strstr(text + 2, "*/");
    return end ? (size_t)(end + 2 - text) : 0;
}

static char *after_string(char *at) {
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == '"');
}

/* Turns what JSON lacks into spaces, so that lines and columns stay. */
static void blank_extras(char *text) {
    char *comma = NULL;
    for (char *at = text; *at;) {
        size_t extra = space_at(at) + comment_at(at);
        if (extra == 0) {
            if (comma && (*at == '}' || *at == ']'))
                *comma = ' ';
            if (strncmp(at, "/*", 2) == 0)
                return; /* it never ends, and jansson will say so */
            comma = *at == ',' ? at : NULL;
            at = *at == '"' ? after_string(at) : at + 1;
        }
        for (; extra > 0; extra--, at++)
            *at = *at == '\n' ? '\n' : ' ';
    }
}

/* The start of the member, or else of the line, that `end` is in. */
static const char *member_start(const char *text, const char *end) {
    const char *start = text;
    for (const char *at = text; at + 1 < end; at++)
        if (*at == '\n' || (strchr(",{", *at) && at[1 + strspn(at + 1, " ")] == '"'))
            start = at + 1;
    start += strspn(start, " ");
    return start < end ? start : end;
}

static const char *advice_on(const char *start, const json_error_t *error) {
    for (const char *at = start; *at && *at != '\n' && at < start + MAX_QUOTED_BYTES; at++)
        if (curly_quote_at(at))
            return "; JSON needs plain quotes, not curly ones";
    if (*start == '`')
        return "; remove the lines of backticks that were pasted with it";
    if (json_error_code(error) == json_error_invalid_utf8)
        return "; save the file as UTF-8";
    if (json_error_code(error) == json_error_numeric_overflow)
        return "; put the number in quotes";
    return strstr(error->text, "invalid escape") ? "; write a backslash as \\\\" : "";
}

/* jansson goes on to name flags of its own, and the token, which may be a password. */
static int cause_length(const char *message) {
    const char *end = message;
    while (*end && strncmp(end, " near '", 7) != 0 && strncmp(end, " without JSON_", 14) != 0)
        end++;
    return (int)(end - message);
}

/* How much of a broken member may be shown: all of it under a key that is known to hold no secret,
 * otherwise the key, and without a key nothing, as the text may be any part of a password. */
static size_t safe_length(const char *member) {
    const size_t key_length = *member == '"' ? strspn(member + 1, KEY_CHARACTERS) : 0;
    char key[MAX_QUOTED_BYTES];
    snprintf(key, sizeof key, "%.*s", (int)key_length, member + (key_length > 0));
    const struct flag *flag = key_length > 0 ? flag_named(key) : NULL;
    const char *after = member + (key_length > 0) + key_length;
    if (flag)
        return flag->secret == SECRET_NONE ? strcspn(member, "@/") : 1 + key_length;
    return key_length > 0 && after[0] == '"' && after[1 + strspn(after + 1, " ")] == ':'
               ? 2 + key_length
               : 0;
}

/* "PATH:LINE:COLUMN: WHAT at 'TEXT'". */
static void describe(struct problem *problem, const char *path, const char *text,
                     const json_error_t *error) {
    const char *end = text + error->position;
    const char *start = member_start(text, end);
    const size_t whole = (size_t)(end - start);
    const size_t safe = safe_length(start);
    char quoted[MAX_QUOTED_BYTES];
    snprintf(quoted, sizeof quoted, "%.*s", (int)(safe < whole ? safe : whole), start);
    char *password = text_find(quoted, "pass"); /* after a missing comma */
    if (password)
        password[strlen("pass")] = '\0';
    const char *cut = strlen(quoted) < whole ? "..." : "";
    fail(problem, "%s:%d:%d: %.*s at '%s%s'%s", path, error->line, error->column,
         cause_length(error->text), error->text, trim_spaces(quoted), cut, advice_on(start, error));
}

/* The last of a repeated key counts, as with flags. But each -o adds a pool, so a second "url" or
 * "pools" would lose one. Returns that key, or NULL. The text is valid JSON. */
static const char *find_repeated_pool_key(char *text) {
    enum { POOL_DEPTH = 2 };
    static const char *const keys[] = {"\"url\"", "\"pools\""};
    unsigned seen[POOL_DEPTH + 1] = {0};
    int depth = 0;
    for (char *at = text; *at;) {
        char *next = *at == '"' ? after_string(at) : at + 1;
        depth += (*at == '{') - (*at == '}');
        if (*at == '{' && depth <= POOL_DEPTH)
            seen[depth] = 0;
        const bool is_key = *at == '"' && depth <= POOL_DEPTH && next[strspn(next, " \n")] == ':';
        for (unsigned i = 0; is_key && i < COUNT_OF(keys); i++) {
            if (strncmp(at, keys[i], strlen(keys[i])) != 0)
                continue;
            if (seen[depth] & 1U << i)
                return keys[i];
            seen[depth] |= 1U << i;
        }
        at = next;
    }
    return NULL;
}

json_t *parse_json_text(struct options_reader *reader, const char *path, char *text) {
    blank_extras(text);
    json_error_t error;
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!json && json_error_code(&error) == json_error_duplicate_key) {
        describe(reader->problem, path, text, &error);
        reader_warn(reader, "%s; of each repeated key the last counts", reader->problem->text);
        json = json_loads(text, 0, &error);
    }
    if (!text[strspn(text, " \n")])
        fail(reader->problem, "%s is empty", path);
    else if (!json)
        describe(reader->problem, path, text, &error);
    const char *repeated = json ? find_repeated_pool_key(text) : NULL;
    if (repeated) {
        fail(reader->problem,
             "%s: %s comes twice in one object; each pool needs an entry of its own in one "
             "\"pools\"",
             path, repeated);
        json_decref(json);
        json = NULL;
    }
    return json;
}
