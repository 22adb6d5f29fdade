#include "src/protocol/core/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"

double number_in(const json_t *value) {
    if (!json_is_string(value))
        return json_is_number(value) ? json_number_value(value) : NAN;
    char *end;
    const double number = strtod(json_string_value(value), &end);
    return *end || end == json_string_value(value) ? NAN : number;
}

double id_of(const json_t *answer) { return number_in(json_object_get(answer, "id")); }

const char *text_at(const json_t *params, size_t index) {
    return json_string_value(json_array_get(params, index));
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
