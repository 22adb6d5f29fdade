#include "src/pool/delivery.h"

#include <math.h>

#include "compat/clock.h"
#include "src/base/log.h"

/* The wait for an answer doubles, since a busy node queues even the calls that were given up on. */
#define FIRST_PATIENCE_SECONDS 3.0
#define LONGEST_PATIENCE_SECONDS 60.0
/* The pause after an answer that is no verdict. */
#define PAUSE_SECONDS 1.0
#define LATE_PAUSE_SECONDS 10.0
#define LATE_SECONDS 600.0

static void send_block(struct delivery *delivery);

static void tell_of_delay(struct delivery *delivery, const char *reason) {
    if (!delivery->told_of_delay)
        log_line(LOG_WARNING, "A block is found but not delivered: %s. Retrying until it is",
                 reason);
    delivery->told_of_delay = true;
}

static void on_timer(uv_timer_t *timer) {
    struct delivery *delivery = timer->data;
    tell_of_delay(delivery, "the node does not answer");
    if (rpc_in_progress(&delivery->repeat))
        delivery->patience = fmin(2 * delivery->patience, LONGEST_PATIENCE_SECONDS);
    delivery->is_repeat = true;
    send_block(delivery);
}

static void send_later(struct delivery *delivery, const char *reason) {
    tell_of_delay(delivery, reason);
    const bool is_late = seconds_now() - delivery->began > LATE_SECONDS;
    timer_set(delivery->timer, on_timer, is_late ? LATE_PAUSE_SECONDS : PAUSE_SECONDS);
}

static void on_inquiry(void *owner, const struct rpc_reply *reply);

static void inquire(struct delivery *delivery, const json_t *result) {
    struct inquiry *inquiry = &delivery->inquiry;
    const struct rpc_request next = delivery->block->protocol->inquire(inquiry, result);
    inquiry->calls++;
    if (inquiry->is_too_early) {
        send_later(delivery, "the node has not caught up with its chain");
        return;
    }
    if (!next.method) {
        delivery->on_verdict(delivery, inquiry->accepted ? NULL : delivery->reason.text);
        return;
    }
    rpc_start(&delivery->repeat, delivery->client, next, false, on_inquiry, delivery);
    timer_set(delivery->timer, on_timer, delivery->patience);
}

static void on_inquiry(void *owner, const struct rpc_reply *reply) {
    if (!reply->result && !reply->forbidden && rpc_may_succeed_later(reply))
        send_later(owner, reply->failure);
    else
        inquire(owner, reply->result);
}

static void on_reply(void *owner, const struct rpc_reply *reply) {
    struct delivery *delivery = owner;
    const struct found_block *block = delivery->block;
    const char *word = reply->result ? json_string_value(reply->result) : reply->failure;
    fail(&delivery->reason, "%s", word ? word : "");
    enum block_copy copy = delivery->is_repeat ? LATER_COPY : FIRST_COPY;
    if (rpc_in_progress(&delivery->first) || rpc_in_progress(&delivery->repeat))
        copy = PARALLEL_COPY;
    const enum verdict verdict = block->protocol->judge(reply, copy);
    if (verdict == VERDICT_NONE) {
        send_later(delivery, word ? word : "the answer is empty");
    } else if (verdict == VERDICT_ACCEPTED || verdict == VERDICT_REJECTED) {
        delivery->on_verdict(delivery, verdict == VERDICT_ACCEPTED ? NULL : delivery->reason.text);
    } else {
        delivery->inquiry = (struct inquiry){.submitted = block->params,
                                             .height = block->height,
                                             .address = delivery->address,
                                             .accepted = verdict == VERDICT_LIKELY_ACCEPTED};
        inquire(delivery, NULL);
    }
}

static void send_block(struct delivery *delivery) {
    struct rpc_call *call =
        rpc_in_progress(&delivery->first) ? &delivery->repeat : &delivery->first;
    const struct rpc_request request = {delivery->block->protocol->submit_method,
                                        json_incref(delivery->block->params)};
    rpc_start(call, delivery->client, request, false, on_reply, delivery);
    timer_set(delivery->timer, on_timer, delivery->patience);
}

void delivery_start(struct delivery *delivery, uv_loop_t *loop) {
    delivery->timer = timer_new(loop, delivery);
    delivery->began = seconds_now();
    delivery->patience = FIRST_PATIENCE_SECONDS;
    send_block(delivery);
}

void delivery_stop(struct delivery *delivery) {
    rpc_cancel(&delivery->first);
    rpc_cancel(&delivery->repeat);
    handle_free(delivery->timer);
}
