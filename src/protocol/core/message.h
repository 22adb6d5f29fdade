/* Values in a pool's messages, in the several forms that pools give them. */
#ifndef NADIR_PROTOCOL_CORE_MESSAGE_H
#define NADIR_PROTOCOL_CORE_MESSAGE_H

#include <jansson.h>
#include <stdbool.h>

/* Some pools send numbers as strings. Gives NaN for anything that is neither. */
double number_in(const json_t *value);
double id_of(const json_t *answer);

/* NULL unless the array has a string there. */
const char *text_at(const json_t *params, size_t index);

/* NULL if the answer is a yes; otherwise its reason, wherever the pool put it, or "". */
const char *refusal_in(const json_t *answer);
/* The same, but a null result with a null error is a yes, as p2pool says it. */
const char *login_refusal_in(const json_t *answer);

#endif
