#include "src/pool/transport/proxy.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/log.h"
#include "src/base/url.h"

/* A proxy that the environment names is meant for downloads, and must not see a node's password.
 * So nodes use only that of -x. */
static const char *chosen_proxy(const char *given, bool for_stratum) {
    if (given)
        return given;
    const char *variable = getenv("all_proxy");
    variable = variable ? variable : getenv("ALL_PROXY");
    return for_stratum && variable ? variable : "";
}

bool proxy_announce(const char *given, bool for_stratum, struct problem *problem) {
    static const char *const schemes[] = {"",       "http",    "socks4", "socks4a",
                                          "socks5", "socks5h", NULL};
    const char *proxy = chosen_proxy(given, for_stratum);
    if (!*proxy)
        return true;
    const char *origin = given ? "-x" : "all_proxy";
    struct url url;
    const bool usable = url_parse(&url, proxy) == URL_IS_SOUND &&
                        text_index_in(url.scheme, schemes) >= 0 && strlen(url.path) <= 1 &&
                        !*url.fragment;
    if (usable)
        log_line(LOG_INFO, "Using the proxy %s%s%s%s%s, from %s", url.scheme,
                 *url.scheme ? "://" : "", url.host, *url.port ? ":" : "", url.port, origin);
    url_free(&url);
    /* Sellers of proxies write the parts in any order, so none of a malformed one is shown. */
    return usable || fail(problem,
                          "%s is not [SCHEME://][USER:PASSWORD@]HOST[:PORT] with http, socks4, "
                          "socks4a, socks5 or socks5h; in a login, write @ / ? # as %%40 %%2F %%3F "
                          "%%23",
                          origin);
}

void proxy_configure(CURL *easy, const char *given, bool for_stratum) {
    struct url url;
    url_parse(&url, chosen_proxy(given, for_stratum));
    /* The login goes apart, so that no message of libcurl's about the address can repeat it. */
    char *address = format_text("%s%s%s", url.scheme, *url.scheme ? "://" : "", url.address);
    curl_easy_setopt(easy, CURLOPT_PROXY, address);
    curl_easy_setopt(easy, CURLOPT_PROXYUSERPWD, url.login);
    free(address);
    url_free(&url);
    curl_easy_setopt(easy, CURLOPT_HTTPPROXYTUNNEL, (long)for_stratum);
    if (given) /* no_proxy makes exceptions to the environment, not to a flag */
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
}
