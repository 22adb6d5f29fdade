/* Undoing what web pages, word processors and Windows do to a command line. */
#ifndef NADIR_CLI_OPTIONS_PASTED_H
#define NADIR_CLI_OPTIONS_PASTED_H

#include <stdbool.h>
#include <stddef.h>

/* These give the length in bytes of such a character at the start of `text`, or 0. */
size_t dash_at(const char *text);
size_t space_at(const char *text); /* also the non-breaking and the invisible ones */
size_t curly_quote_at(const char *text);

/* These work in place, and return the new start. */
char *trim_spaces(char *text);
char *trim_curly_quotes(char *text); /* only a pair that encloses the text */
char *straighten_dashes(char *text);

/* Whether the shell took two words for one, because the space between them was not a plain one. */
bool hides_a_flag(const char *text);

#endif
