#include "src/cli/options/pasted.h"

#include <string.h>

static size_t one_of(const char *text, const char *const *characters) {
    for (; *characters; characters++)
        if (strncmp(text, *characters, strlen(*characters)) == 0)
            return strlen(*characters);
    return 0;
}

size_t dash_at(const char *text) {
    static const char *const dashes[] = {"-",      "\u2010", "\u2011", "\u2012",
                                         "\u2013", "\u2014", "\u2212", NULL};
    return one_of(text, dashes);
}

size_t space_at(const char *text) {
    static const char *const spaces[] = {" ",      "\t",     "\r",     "\n",     "\u00a0", "\u2009",
                                         "\u200b", "\u202f", "\u3000", "\ufeff", NULL};
    return one_of(text, spaces);
}

size_t curly_quote_at(const char *text) {
    static const char *const quotes[] = {"\u2018", "\u2019", "\u201c", "\u201d",
                                         "\u201e", "\u00ab", "\u00bb", NULL};
    return one_of(text, quotes);
}

char *trim_spaces(char *text) {
    while (space_at(text))
        text += space_at(text);
    char *end = text;
    for (char *at = text; *at;) {
        if (space_at(at))
            at += space_at(at);
        else
            end = ++at;
    }
    *end = '\0';
    return text;
}

char *trim_curly_quotes(char *text) {
    char *inside = text + curly_quote_at(text);
    for (char *at = inside; inside > text && *at; at++) {
        if (curly_quote_at(at) && !at[curly_quote_at(at)]) {
            *at = '\0';
            return inside;
        }
    }
    return text;
}

char *straighten_dashes(char *text) {
    char *kept = text;
    for (const char *at = text; *at; kept++) {
        const size_t length = dash_at(at);
        *kept = (char)(length ? '-' : *at);
        at += length ? length : 1;
    }
    *kept = '\0';
    return text;
}

bool hides_a_flag(const char *text) {
    for (; *text; text++)
        if (space_at(text) > 1 && dash_at(text + space_at(text)))
            return true;
    return false;
}
