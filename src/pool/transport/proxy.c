#include "src/pool/transport/proxy.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/log.h"
#include "src/base/url.h"

/* A variable meant for downloads must not be handed a node's password, so nodes take only -x. */
static const char *chosen_proxy(const struct options *options, bool for_stratum) {
    if (options->proxy)
        return options->proxy;
    const char *variable = getenv("all_proxy");
    variable = variable ? variable : getenv("ALL_PROXY");
    return for_stratum && variable ? variable : "";
}

static bool has_known_scheme(const char *proxy) {
    static const char *const schemes[] = {"http://", "socks4://", "socks4a://", "socks5://",
                                          "socks5h://"};
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (strncasecmp(proxy, schemes[i], strlen(schemes[i])) == 0)
            return true;
    return !strstr(proxy, "://");
}

bool proxy_announce(const struct options *options, bool for_stratum, struct problem *problem) {
    const char *proxy = chosen_proxy(options, for_stratum);
    if (!*proxy)
        return true;
    const char *origin = options->proxy ? "-x" : "all_proxy";
    CURLU *url = allocated(curl_url());
    const char *rest = url_after_scheme(proxy) + strcspn(url_after_scheme(proxy), "/?#");
    char *host = NULL;
    char *port = NULL;
    const bool usable =
        has_known_scheme(proxy) && url_has_plain_login(proxy) && strlen(rest) <= 1 &&
        curl_url_set(url, CURLUPART_URL, proxy, CURLU_NON_SUPPORT_SCHEME | CURLU_DEFAULT_SCHEME) ==
            CURLUE_OK &&
        curl_url_get(url, CURLUPART_HOST, &host, 0) == CURLUE_OK;
    curl_url_get(url, CURLUPART_PORT, &port, 0);
    if (usable)
        log_line(LOG_INFO, "Using the proxy %s%s%s, from %s", host, port ? ":" : "",
                 port ? port : "", origin);
    curl_free(host);
    curl_free(port);
    curl_url_cleanup(url);
    /* Sellers of proxies write the parts in any order, so none of a malformed one is shown. */
    return usable || fail(problem,
                          "%s is not [SCHEME://][USER:PASSWORD@]HOST[:PORT] with http, socks4, "
                          "socks4a, socks5 or socks5h; in a login, write @ / ? # as %%40 %%2F %%3F "
                          "%%23",
                          origin);
}

void proxy_configure(CURL *easy, const struct options *options, bool for_stratum) {
    curl_easy_setopt(easy, CURLOPT_PROXY, chosen_proxy(options, for_stratum));
    curl_easy_setopt(easy, CURLOPT_HTTPPROXYTUNNEL, (long)for_stratum);
    if (options->proxy) /* no_proxy makes exceptions to the environment, not to a flag */
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
}
