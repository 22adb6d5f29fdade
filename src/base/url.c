#include "src/base/url.h"

#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/text.h"

#define SCHEME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."
enum { SHORTEST_SECRET = 4 };

static const char *after_scheme(const char *url) {
    const char *end = url + strspn(url, SCHEME_CHARACTERS);
    return strncmp(end, "://", 3) == 0 ? end + 3 : url;
}

/* Takes one of libcurl's strings, or NULL, and returns a copy for free(). */
static char *own_copy(char *text) {
    char *copy = format_text("%s", text ? text : "");
    curl_free(text);
    return copy;
}

static char *decode(const char *text, size_t length) {
    return own_copy(length > 0 ? curl_easy_unescape(NULL, text, (int)length, NULL) : NULL);
}

static char *part_of(CURLU *parsed, CURLUPart part) {
    char *text = NULL;
    curl_url_get(parsed, part, &text, 0);
    return own_copy(text);
}

/* libcurl takes no login that holds an @, and supplies a scheme where there is none. So those two
 * parts are cut off before it reads the rest. */
static void cut_front(struct url *url, const char *text) {
    const char *rest = after_scheme(text);
    const char *at_sign = strrchr(rest, '@');
    *url =
        (struct url){.scheme = format_text("%.*s", rest > text ? (int)strcspn(text, ":") : 0, text),
                     .address = format_text("%s", at_sign ? at_sign + 1 : rest)};
    for (char *letter = url->scheme; *letter; letter++)
        *letter = (char)tolower(*letter);
    if (!at_sign)
        return;
    url->login = format_text("%.*s", (int)(at_sign - rest), rest);
    const char *colon = strchr(url->login, ':');
    url->user = decode(url->login, strcspn(url->login, ":"));
    url->password = colon ? decode(colon + 1, strlen(colon + 1)) : NULL;
}

enum url_fault url_parse(struct url *url, const char *text) {
    cut_front(url, text);
    CURLU *parsed = allocated(curl_url());
    char *bare = format_text("any://%s", url->address);
    const bool is_sound =
        *url->address != '/' && !strstr(url->address, "://") &&
        curl_url_set(parsed, CURLUPART_URL, bare, CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK;
    char *path = part_of(parsed, CURLUPART_PATH);
    char *query = part_of(parsed, CURLUPART_QUERY);
    url->path = format_text("%s%s%s", path, *query ? "?" : "", query);
    url->host = part_of(parsed, CURLUPART_HOST);
    url->port = part_of(parsed, CURLUPART_PORT);
    url->fragment = part_of(parsed, CURLUPART_FRAGMENT);
    free(query);
    free(path);
    free(bare);
    curl_url_cleanup(parsed);
    if (url->login && strpbrk(url->login, "/?#"))
        return URL_LOGIN_IS_UNCLEAR;
    return is_sound ? URL_IS_SOUND : URL_IS_MALFORMED;
}

void url_free(struct url *url) {
    char *const parts[] = {url->scheme, url->login, url->user, url->password, url->address,
                           url->host,   url->port,  url->path, url->fragment};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
}

static void blank(char *start, const char *end) { memset(start, 'x', (size_t)(end - start)); }

void url_blank_secrets(char *url) {
    char *host = url + (after_scheme(url) - url);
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
