/* An input is a digit that picks the solo mode, and then a node's replies, one a line. A line's
 * first character says which of the calls in progress it answers, whether the timers run out before
 * it, and whether a block is found after it. */
#include "src/pool/node_link.h"
#include "tests/fuzz/tally.h"

enum { WHICH_CALL = 3, FINDS_BLOCK = 4, TIME_PASSES = 8, HTTP_OK = 200 };
enum { MAX_BLOCKS = 8, MAX_HANDLES = 4 + 2 * MAX_BLOCKS };

/* These take the place of the transport and the timers, so that no socket is opened. */
static struct {
    struct {
        uv_timer_t *timer;
        uv_timer_cb callback; /* NULL unless it is set */
    } timers[MAX_HANDLES];
    struct rpc_call *calls[MAX_HANDLES]; /* in progress, oldest first */
    size_t call_count;
} net;

static size_t place_of_call(const struct rpc_call *call) {
    size_t place = 0;
    while (place < net.call_count && net.calls[place] != call)
        place++;
    return place;
}

bool rpc_in_progress(const struct rpc_call *call) { return place_of_call(call) < net.call_count; }

void rpc_cancel(struct rpc_call *call) {
    size_t place = place_of_call(call);
    if (place == net.call_count)
        return;
    for (net.call_count--; place < net.call_count; place++)
        net.calls[place] = net.calls[place + 1];
}

void rpc_start(struct rpc_call *call, struct rpc_client *client, const char *method, json_t *params,
               bool patient, rpc_handler *handler, void *owner) {
    (void)patient;
    if (!method || !json_is_array(params))
        abort();
    json_decref(params);
    rpc_cancel(call);
    *call = (struct rpc_call){.client = client, .handler = handler, .owner = owner};
    net.calls[net.call_count++] = call;
}

void transfers_open(struct transfers *transfers, uv_loop_t *loop, const struct options *options,
                    const struct endpoint *endpoint) {
    (void)transfers, (void)loop, (void)options, (void)endpoint;
}

void transfers_close(struct transfers *transfers) { (void)transfers; }

static size_t place_of_timer(const uv_timer_t *timer) {
    size_t place = 0;
    while (net.timers[place].timer != timer)
        place++;
    return place;
}

uv_timer_t *timer_new(uv_loop_t *loop, void *data) {
    (void)loop;
    uv_timer_t *timer = allocated(calloc(1, sizeof *timer));
    timer->data = data;
    return net.timers[place_of_timer(NULL)].timer = timer;
}

void timer_set(uv_timer_t *timer, uv_timer_cb callback, double seconds) {
    (void)seconds;
    net.timers[place_of_timer(timer)].callback = callback;
}

void handle_free(void *timer) {
    memset(&net.timers[place_of_timer(timer)], 0, sizeof net.timers[0]);
    free(timer);
}

static void run_timers_out(void) {
    for (size_t i = 0; i < MAX_HANDLES && !tally.stopped; i++) {
        const uv_timer_cb callback = net.timers[i].callback;
        net.timers[i].callback = NULL;
        if (callback)
            callback(net.timers[i].timer);
    }
}

static void answer(struct rpc_call *call, const char *body, size_t length) {
    struct rpc_reply reply = {0};
    struct problem problem;
    json_t *whole = rpc_read_reply(body, length, HTTP_OK, &reply, &problem);
    reply.failure = reply.result ? NULL : problem.text;
    rpc_cancel(call);
    call->handler(call->owner, &reply);
    json_decref(whole);
}

static void find_block(struct source *node, const struct algo *algo) {
    const struct share share = find_share(algo);
    struct job *job = job_copy(tally.job);
    node->submit(node, job, &share);
    job_free(job);
}

static void play_line(struct source *node, const struct algo *algo, const char *line,
                      size_t length) {
    if (net.call_count == 0 || line[0] & TIME_PASSES)
        run_timers_out();
    if (net.call_count == 0) /* a source that waits for nothing would never mine again */
        abort();
    answer(net.calls[(size_t)(line[0] & WHICH_CALL) % net.call_count], line + 1, length - 1);
    if (tally.job && !tally.stopped && line[0] & FINDS_BLOCK && tally.shares.in_flight < MAX_BLOCKS)
        find_block(node, algo);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct upstream upstream;
    if (size == 0)
        return 0;
    const unsigned mode = (data[0] & 7) % (FAMILIES + 1); /* the last is getwork */
    upstream = (struct upstream){
        .algo = algo_of(mode % FAMILIES),
        .address = mode == BITCOIN || mode == FIRO ? "A" : NULL,
        .endpoint = {.url = "http://node/", .host = "node", .path = "/"},
        .options = {.retries = -1, .retry_pause = 1, .scan_time = 10, .max_rate = data[0] & 8},
    };
    setenv("XDG_STATE_HOME", "/dev/null", true); /* so that no block is saved or found there */
    tally_begin();
    struct outbox *outbox = outbox_open(NULL);
    struct recipient *recipient = outbox_add_node(outbox, &upstream, &tally.sink);
    struct source *node = node_source_new(&upstream, recipient);
    node->start(node, NULL, &tally.sink);
    const char *end = (const char *)data + size;
    for (const char *line = (const char *)data + 1; line < end && !tally.stopped;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        const size_t length = (size_t)((newline ? newline + 1 : end) - line);
        play_line(node, upstream.algo, line, length);
        line += length;
    }
    node->close(node);
    free(node);
    outbox_remove_node(recipient);
    outbox_close(outbox);
    tally_end();
    if (net.call_count > 0)
        abort();
    return 0;
}
