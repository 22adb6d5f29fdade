/* The API's sockets. A client gets one answer, and never holds up the loop or another client. */
#include "src/monitor/api.h"

#include <stdlib.h>

#include "compat/process.h"
#include "src/base/handles.h"
#include "src/base/log.h"
#include "src/monitor/api_commands.h"

enum {
    MAX_CLIENTS = 64,
    MAX_CLIENT_BYTES = 16 * 1024, /* with what follows the request, such as HTTP headers */
    CLIENT_MS = 5000,
    UNENDED_LINE_MS = 200, /* silence after which a request without a line end is taken as whole */
    COMPLAINT_MS = 10000,
    SPARE_PORTS = 100,
    BIND_RETRIES = 60,
    BIND_RETRY_MS = 1000,
};

struct client {
    struct api *api;
    uv_tcp_t socket;
    uv_timer_t timer;
    uv_write_t write;
    uv_shutdown_t shutdown;
    int open_handles;
    uint64_t deadline;

    char address[INET_ADDRSTRLEN];
    enum access access;
    char received[MAX_CLIENT_BYTES];
    size_t length;
    bool answered, sent, hung_up;
    struct bytes reply;
};

struct api {
    const struct api_options *options;
    struct monitor_ops *ops;
    uv_tcp_t *server; /* NULL until the port is ours */
    uv_timer_t *bind_timer;
    int bind_retries;
    struct client *clients[MAX_CLIENTS + 1]; /* the oldest first */
    unsigned client_count;
    uint64_t next_complaint[ACCESS_CONTROL + 1]; /* by the access that a refused client had */
};

static void on_client_closed(uv_handle_t *handle) {
    struct client *client = handle->data;
    if (--client->open_handles > 0)
        return;
    bytes_free(&client->reply);
    free(client);
}

static void drop(struct client *client) {
    if (uv_is_closing((uv_handle_t *)&client->socket))
        return;
    struct api *api = client->api;
    unsigned kept = 0;
    for (unsigned i = 0; i < api->client_count; i++)
        if (api->clients[i] != client)
            api->clients[kept++] = api->clients[i];
    api->client_count = kept;
    uv_close((uv_handle_t *)&client->socket, on_client_closed);
    uv_close((uv_handle_t *)&client->timer, on_client_closed);
}

static void complain_of(const struct client *client, const char *command) {
    const uint64_t now = uv_now(client->socket.loop);
    uint64_t *next = &client->api->next_complaint[client->access];
    if (now < *next)
        return;
    *next = now + COMPLAINT_MS;
    if (client->access == ACCESS_NONE)
        log_line(LOG_WARNING, "API: refused %s; to let it read, add it to --api-allow",
                 client->address);
    else if (client->access == ACCESS_READ)
        log_line(LOG_WARNING, "API: refused '%s' from %s, which needs --api-allow W:%s", command,
                 client->address, client->address);
    else
        log_line(LOG_WARNING, "API: refused '%s' from %s over HTTP, which any web page can send",
                 command, client->address);
}

static void on_sent(uv_shutdown_t *shutdown, int error) {
    struct client *client = shutdown->handle->data;
    client->sent = true;
    if (error || client->hung_up)
        drop(client);
}

static void on_timer(uv_timer_t *timer);

static void wake_in(struct client *client, uint64_t milliseconds) {
    const uint64_t now = uv_now(client->timer.loop);
    const uint64_t left = client->deadline > now ? client->deadline - now : 0;
    uv_timer_start(&client->timer, on_timer, milliseconds < left ? milliseconds : left, 0);
}

/* The socket stays until the client closes it, since closing with bytes unread would reset the
 * connection and could destroy the reply. */
static void answer(struct client *client) {
    uv_stream_t *stream = (uv_stream_t *)&client->socket;
    struct api_request request;
    request_parse(&request, client->received, client->length);
    client->answered = true;
    wake_in(client, CLIENT_MS);
    if (!api_answer(&request, client->access, client->api->ops, &client->reply))
        complain_of(client, request.command);
    const uv_buf_t reply = uv_buf_init((char *)client->reply.data, (unsigned)client->reply.length);
    if ((reply.len > 0 && uv_write(&client->write, stream, &reply, 1, NULL) != 0) ||
        uv_shutdown(&client->shutdown, stream, on_sent) != 0)
        drop(client);
}

static void on_timer(uv_timer_t *timer) {
    struct client *client = timer->data;
    if (uv_now(timer->loop) >= client->deadline)
        drop(client);
    else
        answer(client);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    struct client *client = handle->data;
    *buffer = uv_buf_init(client->received + client->length,
                          (unsigned)(sizeof client->received - client->length));
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer) {
    (void)buffer;
    struct client *client = stream->data;
    client->hung_up = length == UV_EOF;
    if (length < 0 && (!client->hung_up || client->sent)) { /* a full buffer is an error too */
        drop(client);
        return;
    }
    client->length += length > 0 ? (size_t)length : 0;
    if (client->answered || length == 0)
        return;
    struct api_request request;
    request_parse(&request, client->received, client->length);
    if (request.is_whole || client->hung_up || api_is_query(&request))
        answer(client);
    else
        wake_in(client, UNENDED_LINE_MS);
}

static bool admit(struct client *client, uv_stream_t *server) {
    struct sockaddr_in peer;
    int size = sizeof peer;
    if (uv_accept(server, (uv_stream_t *)&client->socket) != 0 ||
        uv_tcp_getpeername(&client->socket, (struct sockaddr *)&peer, &size) != 0)
        return false;
    uv_ip4_name(&peer, client->address, sizeof client->address);
    client->access = access_of(client->api->options, ntohl(peer.sin_addr.s_addr));
    if (client->access == ACCESS_NONE)
        complain_of(client, NULL);
    return client->access != ACCESS_NONE;
}

static void on_connection(uv_stream_t *server, int error) {
    struct api *api = server->data;
    if (error)
        return;
    struct client *client = allocated(calloc(1, sizeof *client));
    uv_tcp_init(server->loop, &client->socket);
    uv_timer_init(server->loop, &client->timer);
    client->socket.data = client->timer.data = client;
    client->api = api;
    client->open_handles = 2;
    client->deadline = uv_now(server->loop) + CLIENT_MS;
    api->clients[api->client_count++] = client;
    wake_in(client, CLIENT_MS);
    if (!admit(client, server) ||
        uv_read_start((uv_stream_t *)&client->socket, on_allocate, on_read) != 0)
        drop(client);
    else if (api->client_count > MAX_CLIENTS)
        drop(api->clients[0]);
}

/* Returns 0 or libuv's error. A handle that has failed to bind cannot be tried again. */
static int listen_on(struct api *api, int port) {
    struct sockaddr_in address;
    uv_ip4_addr(api->options->bind.host, port, &address);
    uv_tcp_t *server = allocated(malloc(sizeof *server));
    uv_tcp_init(api->bind_timer->loop, server);
    server->data = api;
    int error = uv_tcp_bind(server, (struct sockaddr *)&address, 0);
    if (!error)
        error = uv_listen((uv_stream_t *)server, SOMAXCONN, on_connection);
    if (error)
        handle_free(server);
    else
        api->server = server;
    return error;
}

static bool grants_control(const struct api_options *options) {
    bool grants = options->remote;
    for (unsigned i = 0; i < options->allow.count; i++)
        grants |= options->allow.rules[i].grants_control;
    return grants;
}

static void try_to_listen(uv_timer_t *timer) {
    struct api *api = timer->data;
    const struct listen_address *wanted = &api->options->bind;
    const int last_port = wanted->port + (wanted->port == DEFAULT_API_PORT ? SPARE_PORTS : 0);
    int port = wanted->port;
    int error = listen_on(api, port);
    while (error == UV_EADDRINUSE && port < last_port)
        error = listen_on(api, ++port);

    if (!error) {
        if (port != wanted->port)
            log_line(LOG_WARNING, "API: port %d is in use, so taking %d", wanted->port, port);
        log_line(LOG_INFO, "API listening on %s:%d, %s", wanted->host, port,
                 grants_control(api->options) ? "with control" : "read-only");
        return;
    }
    const bool is_last = api->bind_retries == BIND_RETRIES;
    if (api->bind_retries++ == 0 || is_last)
        log_line(LOG_WARNING, "API: cannot listen on %s:%d (%s); mining on, %s", wanted->host,
                 wanted->port, error_text(error),
                 is_last ? "without it" : "and trying for a minute");
    if (!is_last)
        uv_timer_start(timer, try_to_listen, BIND_RETRY_MS, 0);
}

struct api *api_open(uv_loop_t *loop, const struct api_options *options, struct monitor_ops *ops) {
    if (options->bind.port == 0)
        return NULL;
    struct api *api = allocated(malloc(sizeof *api));
    *api = (struct api){.options = options, .ops = ops, .bind_timer = timer_new(loop, api)};
    try_to_listen(api->bind_timer);
    return api;
}

void api_close(struct api *api) {
    if (!api)
        return;
    while (api->client_count > 0)
        drop(api->clients[0]);
    handle_free(api->server);
    handle_free(api->bind_timer);
    free(api);
}
