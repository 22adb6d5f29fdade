#include "src/pool/transport/stream.h"

#include "compat/clock.h"

/* A read takes a whole TLS record, so none is left half read where polling cannot see it. */
enum { READ_BYTES = 16384, READS_PER_TURN = 64 };

static void on_ready(uv_poll_t *watcher, int status, int events);

static void watch(struct stream *stream) {
    if (stream->watcher)
        uv_poll_start(stream->watcher, UV_READABLE | (stream->unsent.length ? UV_WRITABLE : 0),
                      on_ready);
}

static void receive(struct stream *stream) {
    for (int reads = 0; stream->watcher && reads < READS_PER_TURN; reads++) {
        char data[READ_BYTES];
        size_t length = 0;
        const CURLcode result = curl_easy_recv(stream->transfer.easy, data, sizeof data, &length);
        if (result == CURLE_AGAIN)
            return;
        if (length > 0)
            stream->on_data(stream->owner, data, length);
        else
            stream->on_failure(stream->owner,
                               result == CURLE_OK ? "closed by the other end" : "connection reset");
    }
}

static void send_unsent(struct stream *stream) {
    if (!stream->watcher || stream->unsent.length == 0)
        return;
    size_t sent = 0;
    const CURLcode result =
        curl_easy_send(stream->transfer.easy, stream->unsent.data, stream->unsent.length, &sent);
    bytes_drop_front(&stream->unsent, sent);
    if (result != CURLE_OK && result != CURLE_AGAIN)
        stream->on_failure(stream->owner, curl_easy_strerror(result));
}

/* Reading first gets a pool's last words even when it has already hung up. */
static void on_ready(uv_poll_t *watcher, int status, int events) {
    (void)status, (void)events;
    struct stream *stream = watcher->data;
    receive(stream);
    send_unsent(stream);
    watch(stream);
}

static void on_connected(struct transfer *transfer, const char *failure) {
    struct stream *stream = (struct stream *)transfer;
    curl_socket_t socket = CURL_SOCKET_BAD;
    curl_easy_getinfo(transfer->easy, CURLINFO_ACTIVESOCKET, &socket);
    if (failure || socket == CURL_SOCKET_BAD) {
        stream->on_failure(stream->owner, failure ? failure : "closed by the other end");
        return;
    }
    stream->watcher = watcher_new(transfer->transfers->timer->loop, socket, stream);
    stream->up_since = seconds_now();
    watch(stream);
}

void stream_open(struct stream *stream, struct transfers *transfers, const char *host, int port) {
    char url[512];
    snprintf(url, sizeof url, "%s://%s:%d", transfers->endpoint->tls ? "https" : "http", host,
             port);
    stream->transfer.on_done = on_connected;
    CURL *easy = transfer_begin(&stream->transfer, transfers, url);
    curl_easy_setopt(easy, CURLOPT_CONNECT_ONLY, 1L);
}

void stream_write(struct stream *stream, const void *data, size_t length) {
    const bool was_idle = stream->unsent.length == 0;
    bytes_append(&stream->unsent, data, length);
    if (was_idle)
        watch(stream);
}

bool stream_is_up(const struct stream *stream) { return stream->watcher != NULL; }

void stream_close(struct stream *stream) {
    handle_free(stream->watcher);
    stream->watcher = NULL;
    transfer_end(&stream->transfer);
    bytes_free(&stream->unsent);
}
