#include "src/protocol/core/message.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/text.h"

/* Returns the length of the string, the number or the single other character that comes next. */
static size_t token_length(const char *text) {
    if (*text != '"')
        return strchr("-0123456789", *text) ? strspn(text, "-+.eE0123456789") : 1;
    size_t length = 1;
    for (; text[length] && text[length] != '"'; length++)
        length += text[length] == '\\' && text[length + 1];
    return length + (text[length] == '"');
}

static bool is_huge_integer(const char *token, size_t length) {
    char *end;
    errno = 0;
    (void)strtoll(token, &end, 10);
    return errno == ERANGE && end == token + length;
}

json_t *message_decode(const char *text, size_t length) {
    json_error_t error;
    json_t *value = json_loadb(text, length, 0, &error);
    if (value || json_error_code(&error) != json_error_numeric_overflow)
        return value;
    char *whole = format_text("%.*s", (int)length, text);
    struct bytes quoted = {0};
    for (const char *at = whole; *at;) {
        const size_t token = token_length(at);
        const bool needs_quotes = token > 1 && is_huge_integer(at, token);
        bytes_append(&quoted, "\"", needs_quotes);
        bytes_append(&quoted, at, token);
        bytes_append(&quoted, "\"", needs_quotes);
        at += token;
    }
    value = json_loadb((const char *)quoted.data, quoted.length, 0, NULL);
    bytes_free(&quoted);
    free(whole);
    return value;
}

double number_in(const json_t *value) {
    if (!json_is_string(value))
        return json_is_number(value) ? json_number_value(value) : NAN;
    char *end;
    const double number = strtod(json_string_value(value), &end);
    return *end || end == json_string_value(value) ? NAN : number;
}

double id_of(const json_t *answer) { return number_in(json_object_get(answer, "id")); }

json_t *params_of(const json_t *message) { return json_object_get(message, "params"); }

json_t *param_at(const json_t *message, size_t index) {
    return json_array_get(params_of(message), index);
}

const char *text_at(const json_t *array, size_t index) {
    return json_string_value(json_array_get(array, index));
}

const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

const char *digits_of(const json_t *value) {
    const char *text = json_string_value(value);
    if (!text)
        return NULL;
    if (strncasecmp(text, "0x", 2) == 0)
        text += 2;
    return text[strspn(text, "0123456789abcdefABCDEF")] ? NULL : text;
}

const char *refusal_in(const json_t *answer) {
    const json_t *result = json_object_get(answer, "result");
    const json_t *error = json_object_get(answer, "error");
    const bool has_error = error && !json_is_null(error) && !json_is_false(error);
    if (!has_error && result && !json_is_null(result) && !json_is_false(result))
        return NULL;
    const json_t *places[] = {json_array_get(error, 1), json_object_get(error, "message"), error,
                              json_object_get(answer, "reject-reason")};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (json_is_string(places[i]))
            return json_string_value(places[i]);
    return "";
}

const char *login_refusal_in(const json_t *answer) {
    const bool is_blank = json_is_null(json_object_get(answer, "result")) &&
                          json_is_null(json_object_get(answer, "error"));
    return is_blank ? NULL : refusal_in(answer);
}
