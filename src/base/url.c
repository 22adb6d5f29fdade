#include "src/base/url.h"

#include <curl/curl.h>
#include <string.h>

#include "src/base/text.h"

#define SCHEME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."
enum { SHORTEST_SECRET = 4 };

const char *url_after_scheme(const char *url) {
    const char *end = url + strspn(url, SCHEME_CHARACTERS);
    return strncmp(end, "://", 3) == 0 ? end + 3 : url;
}

static char *decode(const char *start, const char *end) {
    char *decoded = end > start ? curl_easy_unescape(NULL, start, (int)(end - start), NULL) : NULL;
    char *copy = format_text("%s", decoded ? decoded : "");
    curl_free(decoded);
    return copy;
}

struct url_login url_read_login(const char *url) {
    const char *start = url_after_scheme(url);
    const char *end = strrchr(start, '@');
    if (!end)
        return (struct url_login){0};
    const char *colon = memchr(start, ':', (size_t)(end - start));
    return (struct url_login){decode(start, colon ? colon : end),
                              colon ? decode(colon + 1, end) : NULL};
}

bool url_has_plain_login(const char *url) {
    const char *start = url_after_scheme(url);
    return !strchr(start + strcspn(start, "/?#"), '@');
}

static void blank(char *start, const char *end) { memset(start, 'x', (size_t)(end - start)); }

void url_blank_secrets(char *url) {
    char *host = url + (url_after_scheme(url) - url);
    char *at_sign = strrchr(host, '@');
    if (at_sign) {
        char *secret = host + strcspn(host, ":/?#");
        if (secret < at_sign)
            blank(secret + 1, at_sign);
        host = at_sign + 1;
    }
    char *rest = host + (*host == '[' ? strcspn(host, "]") : 0);
    rest += strcspn(rest, ":/?#");
    const size_t digits = *rest == ':' ? strspn(rest + 1, "0123456789") : 0;
    if (digits > 0 && digits <= 5 && strchr(":/?#", rest[1 + digits]))
        rest += 1 + digits;
    if (*rest)
        blank(rest + 1, strchr(rest, '\0'));
}

void blank_copies(char *text, const char *secret) {
    const size_t length = strlen(secret);
    for (; length >= SHORTEST_SECRET && (text = strstr(text, secret)); text += length)
        blank(text, text + length);
}
