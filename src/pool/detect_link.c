#include "src/pool/detect_link.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/clock.h"
#include "src/pool/dialect_cache.h"
#include "src/pool/transport/stream.h"
#include "src/protocol/core/dialect.h"

/* A pool answers these in JSON, and an HTTP server with a complaint. The second is for a pool that
 * has spoken eth-proxy before, and may count the first towards a ban. */
#define QUESTION "{\"id\":1,\"method\":\"mining.subscribe\",\"params\":[\"" USER_AGENT "\"]}\r\n"
#define ETH_PROXY_QUESTION "{\"id\":1,\"method\":\"eth_getWork\",\"params\":[]}\r\n"

/* Some HTTP servers wait for an empty line, and some pools ban for one. So it follows silence. */
#define SILENCE_SECONDS 2.0
#define CHECK_SECONDS 0.1

struct detection {
    struct source source;
    struct upstream *upstream;
    struct sink *sink;
    struct transfers transfers;
    struct stream stream;
    uv_timer_t *timer;
    double asked_at;
    bool sent_empty_line;
};

static void ask(uv_timer_t *timer);

static void on_failure(void *owner, const char *reason) {
    struct detection *detection = owner;
    const char *url = detection->upstream->endpoint.url;
    struct problem problem;
    fail(&problem,
         "No work from %s: %s. The URL has no scheme: stratum+tcp://%s or stratum+ssl://%s names "
         "a pool, and http://%s a node",
         url, reason, url, url, url);
    stream_close(&detection->stream);
    uv_timer_stop(detection->timer);
    log_line(upstream_failure_level(detection->upstream), "%s", problem.text);
    const double pause = upstream_retry(detection->upstream, problem.text, false);
    if (pause >= 0)
        timer_set(detection->timer, ask, pause);
    else
        detection->sink->stop(detection->sink, STATUS_RETRIES_USED_UP);
}

static void on_data(void *owner, const char *data, size_t length) {
    struct detection *detection = owner;
    struct endpoint *endpoint = &detection->upstream->endpoint;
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
    endpoint_settle(endpoint, is_pool ? ENDPOINT_POOL : ENDPOINT_NODE);
    log_line(LOG_NOTICE, "The URL has no scheme, and a %s answers there: using %s",
             is_pool ? "pool" : "node", endpoint->url);
    detection->sink->suspend(detection->sink);
}

static void on_silence(uv_timer_t *timer) {
    struct detection *detection = timer->data;
    struct stream *stream = &detection->stream;
    const double now = seconds_now();
    const double patience = (double)detection->upstream->endpoint.connect_seconds;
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

static const char *question_for(const struct upstream *upstream) {
    const struct greetings greetings = greetings_for(upstream->algo, NULL);
    const size_t known = greeting_recall(&greetings, &upstream->endpoint);
    return greetings.dialects[known] == &eth_proxy_dialect ? ETH_PROXY_QUESTION : QUESTION;
}

static void ask(uv_timer_t *timer) {
    struct detection *detection = timer->data;
    const struct endpoint *endpoint = &detection->upstream->endpoint;
    stream_open(&detection->stream, &detection->transfers, endpoint->host, endpoint->port);
    const char *question = question_for(detection->upstream);
    stream_write(&detection->stream, question, strlen(question));
    detection->asked_at = seconds_now();
    detection->sent_empty_line = false;
    timer_set(timer, on_silence, CHECK_SECONDS);
}

static void start(struct source *source, uv_loop_t *loop, struct sink *sink) {
    struct detection *detection = (struct detection *)source;
    const struct upstream *upstream = detection->upstream;
    detection->sink = sink;
    transfers_open(&detection->transfers, loop, &upstream->options, &upstream->endpoint);
    detection->timer = timer_new(loop, detection);
    ask(detection->timer);
}

static void close_source(struct source *source) {
    struct detection *detection = (struct detection *)source;
    stream_close(&detection->stream);
    handle_free(detection->timer);
    transfers_close(&detection->transfers);
}

struct source *detect_source_new(struct upstream *upstream) {
    struct detection *detection = allocated(malloc(sizeof *detection));
    *detection = (struct detection){
        .source = {.start = start, .close = close_source},
        .upstream = upstream,
        .stream = {.owner = detection, .on_data = on_data, .on_failure = on_failure},
    };
    return &detection->source;
}
