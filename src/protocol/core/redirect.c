#include "src/protocol/core/redirect.h"

#include <math.h>
#include <string.h>

#include "src/base/log.h"
#include "src/protocol/core/message.h"

enum { MAX_PORT = 65535 };
#define MAX_REDIRECT_SECONDS 300.0
#define HOST_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._:[]"

/* Gives an IPv6 address the brackets that a URL needs. False if the text is no host at all. */
static bool read_host(const char *text, char host[MAX_HOST_BYTES]) {
    const bool bare_ipv6 = *text != '[' && strchr(text, ':');
    return !text[strspn(text, HOST_CHARACTERS)] &&
           snprintf(host, MAX_HOST_BYTES, bare_ipv6 ? "[%s]" : "%s", text) < MAX_HOST_BYTES;
}

bool redirect_read(struct redirect *redirect, const json_t *params, const char *host, int port,
                   bool may_change_host, struct problem *ending) {
    const char *given_host = text_at(params, 0);
    const json_t *given_port = json_array_get(params, 1);
    const double new_port = given_port && !json_is_null(given_port) ? number_in(given_port) : port;
    const char *new_host = given_host && *given_host ? given_host : host;
    const bool is_host = read_host(new_host, redirect->host);
    if (strcasecmp(redirect->host, host) != 0 && !may_change_host) {
        /* This message has been used to steal hash power. */
        log_line(LOG_WARNING,
                 "Not following the pool's redirection to another host, %s (see --allow-redirect)",
                 new_host);
        return true;
    }
    if (!is_host || !(new_port >= 1 && new_port <= MAX_PORT))
        return fail(ending, "the pool's client.reconnect has a malformed %s",
                    is_host ? "port" : "host");
    redirect->port = (int)new_port;
    redirect->wait_seconds =
        fmin(fmax(number_in(json_array_get(params, 2)), 0), MAX_REDIRECT_SECONDS);
    return fail(ending, "Server requested reconnection to %s:%d", redirect->host, redirect->port);
}
