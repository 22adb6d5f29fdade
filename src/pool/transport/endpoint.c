#include "src/pool/transport/endpoint.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/base/url.h"

#define SPACES " \t\r\n"
#define NO_SCHEME "unknown"

/* A pool's scheme is one of these, a plus sign and a transport. */
static const struct {
    const char *name, *dialect;
} pool_schemes[] = {
    {"stratum", NULL},       {"ethstratum", ETHEREUM_STRATUM}, {"stratum2", ETHEREUM_STRATUM},
    {"ethproxy", ETH_PROXY}, {"stratum1", ETH_PROXY},
};

/* The part in memory of our own, or an empty string. */
static char *copy_part(CURLU *url, CURLUPart part, unsigned flags) {
    char *text = NULL;
    curl_url_get(url, part, &text, flags);
    char *copy = format_text("%s", text ? text : "");
    curl_free(text);
    return copy;
}

static bool read_pool_scheme(struct endpoint *endpoint, const char *scheme) {
    const size_t length = strcspn(scheme, "+");
    const char *transport = scheme + length;
    endpoint->tls = strcmp(transport, "+ssl") == 0 || strcmp(transport, "+tls") == 0 ||
                    strcmp(transport, "+tcps") == 0;
    for (size_t i = 0; i < COUNT_OF(pool_schemes); i++) {
        if (strncmp(scheme, pool_schemes[i].name, length) == 0 && !pool_schemes[i].name[length]) {
            endpoint->kind = ENDPOINT_POOL;
            endpoint->dialect = pool_schemes[i].dialect;
            return endpoint->tls || strcmp(transport, "+tcp") == 0;
        }
    }
    return false;
}

static bool read_scheme(struct endpoint *endpoint, const char *scheme, struct problem *problem) {
    if (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0) {
        endpoint->kind = ENDPOINT_NODE;
        endpoint->tls = strcmp(scheme, "https") == 0;
        return true;
    }
    return strcmp(scheme, NO_SCHEME) == 0 || read_pool_scheme(endpoint, scheme) ||
           fail(problem,
                "-o: '%s' is not a scheme that nadir speaks: http, https, or stratum, ethproxy, "
                "ethstratum or stratum2 with +tcp or +ssl",
                scheme);
}

static char *read_path(CURLU *url) {
    char *path = copy_part(url, CURLUPART_PATH, 0);
    char *query = copy_part(url, CURLUPART_QUERY, 0);
    char *both = format_text("%s%s%s", path, *query ? "?" : "", query);
    free(path);
    free(query);
    return both;
}

/* NiceHash's URLs end in #xnsub to ask for mining.extranonce.subscribe, which nadir sends anyway.
 */
static bool has_stray_fragment(const struct endpoint *endpoint, CURLU *url) {
    char *fragment = copy_part(url, CURLUPART_FRAGMENT, 0);
    const bool stray =
        *fragment && (endpoint->kind == ENDPOINT_NODE || strcmp(fragment, "xnsub") != 0);
    free(fragment);
    return stray;
}

static bool has_path(const struct endpoint *endpoint) { return strlen(endpoint->path) > 1; }

static char *shown_url(const struct endpoint *endpoint, CURLU *url, const char *scheme) {
    const bool has_scheme = endpoint->kind != ENDPOINT_UNKNOWN;
    const char *end = has_path(endpoint) ? "/..." : endpoint->kind == ENDPOINT_NODE ? "/" : "";
    char *port = copy_part(url, CURLUPART_PORT, 0);
    char *shown = format_text("%s%s%s%s%s%s", has_scheme ? scheme : "", has_scheme ? "://" : "",
                              endpoint->host, *port ? ":" : "", port, end);
    free(port);
    return shown;
}

static bool read_parts(struct endpoint *endpoint, CURLU *url, bool has_login,
                       struct problem *problem) {
    char *scheme = copy_part(url, CURLUPART_SCHEME, 0);
    char *port = copy_part(url, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    const bool known = read_scheme(endpoint, scheme, problem);
    endpoint->host = copy_part(url, CURLUPART_HOST, 0);
    endpoint->port = (int)strtol(port, NULL, 10);
    endpoint->path = read_path(url);
    endpoint->url = shown_url(endpoint, url, scheme);
    free(port);
    free(scheme);
    if (!known)
        return false;
    if (endpoint->port == 0 && has_login) /* the "host" may be the end of a password */
        return fail(problem, "-o: a URL with a login has no port after its last @");
    if (endpoint->port == 0)
        return fail(problem, "-o %s has no port", endpoint->url);
    if (has_stray_fragment(endpoint, url))
        return fail(problem, "-o %s: what follows its # cannot be sent; leave that out",
                    endpoint->url);
    return endpoint_uses_whole_url(endpoint, problem);
}

bool endpoint_uses_whole_url(const struct endpoint *endpoint, struct problem *problem) {
    return endpoint->kind != ENDPOINT_POOL || !has_path(endpoint) ||
           fail(problem,
                "-o %s: a pool cannot be sent the path that follows its port. A worker's name "
                "goes into the login, as in -u WALLET.WORKER",
                endpoint->url);
}

static bool fail_malformed(char *text, struct problem *problem) {
    url_blank_secrets(text);
    const char *at_sign = strrchr(text, '@');
    return fail(problem, "-o: '%s%s' is not of the form SCHEME://HOST:PORT or SCHEME://[IPV6]:PORT",
                at_sign ? "..." : "", at_sign ? at_sign : text);
}

/* The login is cut out first, since curl takes none that holds an @. */
static bool read_url(struct endpoint *endpoint, char *text, struct problem *problem) {
    if (!url_has_plain_login(text))
        return fail(problem, "-o: a login, or a path, holds one of @ / ? #. Give a login with -u "
                             "and -p, or write %%40 %%2F %%3F %%23");
    const char *login = url_after_scheme(text);
    const char *at_sign = strrchr(login, '@');
    char *bare = format_text("%s%.*s%s", login == text ? NO_SCHEME "://" : "", (int)(login - text),
                             text, at_sign ? at_sign + 1 : login);
    CURLU *url = allocated(curl_url());
    const bool parsed = !strstr(login, "://") && curl_url_set(url, CURLUPART_URL, bare,
                                                              CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK
                            ? read_parts(endpoint, url, at_sign != NULL, problem)
                            : fail_malformed(text, problem);
    curl_url_cleanup(url);
    free(bare);
    return parsed;
}

bool endpoint_parse(struct endpoint *endpoint, const struct pool_options *pool,
                    struct problem *problem) {
    *endpoint = (struct endpoint){.kind = ENDPOINT_UNKNOWN,
                                  .user = format_text("%s", pool->user ? pool->user : ""),
                                  .password = format_text("%s", ""),
                                  .cookie_file = pool->cookie_file,
                                  .connect_seconds = (long)pool->connect_timeout};
    /* Pasted addresses, and scripts saved on Windows, bring white space along. */
    char *text = format_text("%s", pool->url + strspn(pool->url, SPACES));
    for (char *end = strchr(text, '\0'); end > text && strchr(SPACES, end[-1]);)
        *--end = '\0';
    const bool parsed = read_url(endpoint, text, problem);
    free(text);
    return parsed;
}

void endpoint_settle(struct endpoint *endpoint, enum endpoint_kind kind) {
    char *url =
        format_text("%s://%s", kind == ENDPOINT_POOL ? "stratum+tcp" : "http", endpoint->url);
    free(endpoint->url);
    endpoint->url = url;
    endpoint->kind = kind;
}

void endpoint_set_password(struct endpoint *endpoint, const char *password) {
    free(endpoint->password);
    endpoint->password = format_text("%s", password ? password : "");
}

char *endpoint_request_url(const struct endpoint *endpoint) {
    return format_text("%s://%s:%d%s", endpoint->tls ? "https" : "http", endpoint->host,
                       endpoint->port, endpoint->path);
}

void endpoint_free(struct endpoint *endpoint) {
    free(endpoint->url);
    free(endpoint->host);
    free(endpoint->path);
    free(endpoint->user);
    free(endpoint->password);
}
