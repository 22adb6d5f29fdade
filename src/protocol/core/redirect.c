/* What a pool may ask in any dialect. */
#include <math.h>
#include <string.h>

#include "src/base/log.h"
#include "src/pool/transport/transfers.h"
#include "src/protocol/core/dialect.h"
#include "src/protocol/core/message.h"

enum { UNKNOWN_METHOD = -32601, MAX_PORT = 65535 };
#define MAX_REDIRECT_SECONDS 300.0
#define HOST_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._:[]"

static bool on_ping(struct conversation *talk, json_t *id, json_t *params) {
    (void)params;
    conversation_answer(talk, id, json_string("pong"), NULL);
    return true;
}

static bool on_get_version(struct conversation *talk, json_t *id, json_t *params) {
    (void)params;
    conversation_answer(talk, id, json_string(USER_AGENT), NULL);
    return true;
}

static bool on_show_message(struct conversation *talk, json_t *id, json_t *params) {
    const char *text = json_string_value(json_array_get(params, 0));
    if (text)
        log_line(LOG_NOTICE, "MESSAGE FROM SERVER: %s", text);
    conversation_answer(talk, id, json_true(), NULL);
    return true;
}

/* As a URL holds it: an IPv6 address gets brackets. False for what is no host at all. */
static bool read_host(const char *text, char host[MAX_HOST_BYTES]) {
    const bool bare_ipv6 = *text != '[' && strchr(text, ':');
    return !text[strspn(text, HOST_CHARACTERS)] &&
           snprintf(host, MAX_HOST_BYTES, bare_ipv6 ? "[%s]" : "%s", text) < MAX_HOST_BYTES;
}

static bool on_reconnect(struct conversation *talk, json_t *id, json_t *params) {
    (void)id;
    const char *host = json_string_value(json_array_get(params, 0));
    const json_t *given_port = json_array_get(params, 1);
    const bool has_port = given_port && !json_is_null(given_port);
    const double port = has_port ? number_in(given_port) : talk->endpoint->port;
    struct redirect *redirect = &talk->redirect;
    host = host && *host ? host : talk->endpoint->host;
    const bool is_host = read_host(host, redirect->host);
    if (strcasecmp(redirect->host, talk->endpoint->host) != 0 && !talk->options->allow_redirect) {
        /* This message has been used to steal hash power. */
        log_line(LOG_WARNING,
                 "Not following the pool's redirection to another host, %s (see --allow-redirect)",
                 host);
        return true;
    }
    if (!is_host || !(port >= 1 && port <= MAX_PORT))
        return conversation_malformed(talk, "client.reconnect", is_host ? "port" : "host");
    redirect->port = (int)port;
    redirect->wait = fmin(fmax(number_in(json_array_get(params, 2)), 0), MAX_REDIRECT_SECONDS);
    return fail(&talk->ending, "Server requested reconnection to %s:%d", redirect->host,
                redirect->port);
}

bool conversation_on_request(struct conversation *talk, const char *method, json_t *id,
                             json_t *params) {
    static const struct {
        const char *method;
        bool (*handle)(struct conversation *talk, json_t *id, json_t *params);
    } handlers[] = {
        {"mining.ping", on_ping},
        {"client.get_version", on_get_version},
        {"client.show_message", on_show_message},
        {"client.reconnect", on_reconnect},
    };
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (strcasecmp(method, handlers[i].method) == 0)
            return handlers[i].handle(talk, id, params);
    for (const struct notice *notice = talk->dialect->notices; notice && notice->method; notice++)
        if (strcasecmp(method, notice->method) == 0)
            return notice->handle(talk, params);
    log_line(LOG_DEBUG, "unknown stratum method %s", method);
    conversation_answer(talk, id, NULL, json_pack("[i, s, n]", UNKNOWN_METHOD, "unknown method"));
    return true;
}
