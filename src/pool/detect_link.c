#include "src/pool/links.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/clock.h"
#include "src/pool/transport/stream.h"

/* A pool answers this in JSON, and an HTTP server with a complaint. */
#define USUAL_REQUEST "{\"id\":1,\"method\":\"mining.subscribe\",\"params\":[\"" USER_AGENT "\"]}"

/* Some HTTP servers wait for an empty line, and some pools ban for one. So it is sent only after
 * this much silence. */
#define SILENCE_SECONDS 2.0
#define CHECK_SECONDS 0.1

struct detection {
    struct link link;
    struct pool *pool;
    struct transfers transfers;
    struct stream stream;
    uv_timer_t *timer;
    double asked_at;
    bool sent_empty_line;
};

static void ask(uv_timer_t *timer);

static void on_failure(void *owner, const char *reason) {
    struct detection *detection = owner;
    const char *url = detection->pool->endpoint.url;
    struct problem problem;
    fail(&problem,
         "No work from %s: %s. The URL has no scheme: stratum+tcp://%s or stratum+ssl://%s names "
         "a pool, and http://%s a node",
         url, reason, url, url, url);
    stream_close(&detection->stream);
    uv_timer_stop(detection->timer);
    log_line(retry_log_level(&detection->pool->retry), "%s", problem.text);
    const double pause =
        retry_after_failure(&detection->pool->retry, problem.text, false, seconds_now());
    if (pause >= 0)
        timer_set(detection->timer, ask, pause);
    else
        pool_give_up(detection->pool, STATUS_RETRIES_USED_UP, NULL);
}

static void on_data(void *owner, const char *data, size_t length) {
    struct detection *detection = owner;
    struct endpoint *endpoint = &detection->pool->endpoint;
    const char *end = data + length;
    while (data < end && isspace((unsigned char)*data))
        data++;
    if (data == end)
        return;
    const bool is_pool = *data == '{';
    if (!is_pool && *data != 'H' && *data != '<') { /* a status line, or a bare error page */
        on_failure(detection, "it speaks neither plain Stratum nor plain HTTP");
        return;
    }
    stream_close(&detection->stream);
    uv_timer_stop(detection->timer);
    endpoint_set_kind(endpoint, is_pool ? ENDPOINT_POOL : ENDPOINT_NODE);
    log_line(LOG_NOTICE, "The URL has no scheme, and a %s answers there: using %s",
             is_pool ? "pool" : "node", endpoint->url);
    detection->pool->on_change(detection->pool->owner);
}

static void on_silence(uv_timer_t *timer) {
    struct detection *detection = timer->data;
    struct stream *stream = &detection->stream;
    const double now = seconds_now();
    const double patience = (double)detection->pool->endpoint.connect_seconds;
    if (now - detection->asked_at >= patience) {
        on_failure(detection, "timed out (see -T)");
        return;
    }
    if (stream_is_up(stream) && !detection->sent_empty_line &&
        now - stream->up_since >= fmin(SILENCE_SECONDS, patience / 2)) {
        stream_write(stream, "\r\n", 2);
        detection->sent_empty_line = true;
    }
    timer_set(timer, on_silence, CHECK_SECONDS);
}

static void ask(uv_timer_t *timer) {
    struct detection *detection = timer->data;
    const struct endpoint *endpoint = &detection->pool->endpoint;
    stream_open(&detection->stream, &detection->transfers, endpoint->host, endpoint->port);
    const struct dialect_choice *choice = &detection->pool->dialects;
    const char *request = choice->dialects[choice->current]->harmless_request;
    request = request ? request : USUAL_REQUEST;
    stream_write(&detection->stream, request, strlen(request));
    stream_write(&detection->stream, "\r\n", 2);
    detection->asked_at = seconds_now();
    detection->sent_empty_line = false;
    timer_set(timer, on_silence, CHECK_SECONDS);
}

static void close_link(struct link *link) {
    struct detection *detection = (struct detection *)link;
    stream_close(&detection->stream);
    handle_free(detection->timer);
    transfers_close(&detection->transfers);
    free(detection);
}

struct link *detect_link_open(struct pool *pool, uv_loop_t *loop) {
    struct detection *detection = allocated(malloc(sizeof *detection));
    *detection = (struct detection){
        .link.close = close_link,
        .pool = pool,
        .stream = {.owner = detection, .on_data = on_data, .on_failure = on_failure},
        .timer = timer_new(loop, detection),
    };
    transfers_open(&detection->transfers, loop, &pool->endpoint);
    ask(detection->timer);
    return &detection->link;
}
