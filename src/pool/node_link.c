#include "src/pool/node_link.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/clock.h"
#include "src/base/hex.h"
#include "src/base/log.h"
#include "src/job/target.h"
#include "src/protocol/core/rejection.h"

enum {
    SHORT_PAUSE_SECONDS = 1,
    LONGPOLL_REFRESH_SECONDS = 60,
    MOST_REJECTIONS = 5, /* in a row, and not for lateness */
    MOST_OUTDATED_TRIALS = 3,
    MOST_OPTIONAL_FAILURES = 3, /* since the last job */
};
#define FREQUENT_POLL_SECONDS 0.5
/* A call that takes this long lets a spare be used: soon if the rig is idle, and later if its job
 * may merely be out of date. */
#define SLOW_WHEN_IDLE_SECONDS 5.0
#define SLOW_SECONDS 30.0
/* A second block for one height is worth having only if the first cannot be delivered. */
#define RIVAL_AFTER_SECONDS 5.0

struct node {
    struct source source;
    const struct solo_mode *mode;
    struct solo_setting setting;
    struct upstream *upstream;
    const struct options *options;
    struct sink *sink;
    struct recipient *recipient;

    struct rpc_client client;
    struct rpc_call call;     /* one at a time, in the order of call_next and take_work */
    struct rpc_call longpoll; /* on a connection of its own */
    struct rpc_call survey;   /* likewise, after the first */
    double next_survey;       /* 0 until the node has answered one, and again after a failure */
    uv_timer_t *timer;        /* until the next call, or until the one in progress is slow */
    json_int_t waiting_on;    /* the passing state that was last logged */
    bool stopped;

    bool address_checked;
    json_t *work;         /* while a payee's script is being asked for */
    struct job *on_trial; /* while the node checks its block */
    json_t *passed_shape; /* of the last job that passed */
    unsigned outdated_trials, rejections, optional_failures;

    bool has_job, has_had_job;
    struct chain_tip tip;
    json_t *origin; /* of the job in hand, if the mode polls often */
    json_t *longpoll_id;
    bool may_longpoll;
    bool longpoll_outdated; /* it began before our last block, so may tell of an older one */
};

static void call_next(struct node *node);

static void on_timer(uv_timer_t *timer) { call_next(timer->data); }

static void call_after(struct node *node, double seconds) {
    timer_set(node->timer, on_timer, seconds);
}

static void replace(json_t **place, json_t *value) {
    json_incref(value);
    json_decref(*place);
    *place = value;
}

static void forget_job(struct node *node) {
    replace(&node->origin, NULL);
    node->has_job = false;
}

/* A block in the last batch is still worth sending, so the job is suspended and not ended. */
static void stop_hashing(struct node *node) {
    forget_job(node);
    node->sink->suspend(node->sink);
}

static void on_slow_call(uv_timer_t *timer) {
    struct node *node = timer->data;
    if (node->has_job)
        log_line(LOG_WARNING, "No work from the node: it has not answered for %.0f seconds",
                 SLOW_SECONDS);
    stop_hashing(node);
    upstream_note_delay(node->upstream);
    timer_set(timer, on_slow_call, SHORT_PAUSE_SECONDS);
}

static void call(struct node *node, struct rpc_request request, rpc_handler *handler) {
    rpc_start(&node->call, &node->client, request.method, request.params, false, handler, node);
    timer_set(node->timer, on_slow_call, node->has_job ? SLOW_SECONDS : SLOW_WHEN_IDLE_SECONDS);
}

static void give_up(struct node *node, enum status status, const char *reason) {
    if (reason) {
        log_line(LOG_ERROR, "%s", reason);
        fail(&node->upstream->last_failure, "%s", reason);
    }
    node->stopped = true;
    rpc_cancel(&node->call);
    rpc_cancel(&node->longpoll);
    uv_timer_stop(node->timer);
    node->sink->stop(node->sink, status);
}

/* The node may come back as another, so all that it has shown is checked again. */
static void fail_attempt(struct node *node, const char *reason, bool fruitless) {
    stop_hashing(node);
    node->next_survey = 0;
    node->may_longpoll = false;
    rpc_cancel(&node->call);
    rpc_cancel(&node->longpoll);
    replace(&node->passed_shape, NULL);
    log_line(upstream_failure_level(node->upstream), "No work from the node: %s", reason);
    const double pause = upstream_retry(node->upstream, reason, fruitless);
    if (pause >= 0)
        call_after(node, pause);
    else
        give_up(node, STATUS_RETRIES_USED_UP, NULL);
}

/* While a found block waits, -r does not end the run. */
static void on_no_work(struct node *node, const struct rpc_reply *reply) {
    const bool passes =
        rpc_node_is_not_ready(reply) || (reply->code && reply->code == node->mode->no_work_code);
    if (!passes && !recipient_has_block(node->recipient)) {
        fail_attempt(node, reply->failure, false);
        return;
    }
    stop_hashing(node);
    if (node->waiting_on != reply->code)
        log_line(LOG_NOTICE, "Waiting for the node: %s", reply->failure);
    node->waiting_on = reply->code;
    node->next_survey = 0;
    fail(&node->upstream->last_failure, "%s", reply->failure);
    upstream_note_delay(node->upstream);
    call_after(node, SHORT_PAUSE_SECONDS);
}

/* At the start the operator is there to be told. Later, the demand may be for one block only. */
static void refuse_work(struct node *node, const struct work_fault *fault) {
    struct problem whole;
    fail(&whole, "No block of this node can be mined: %s", fault->problem.text);
    if (fault->is_beyond_nadir && !node->has_had_job && !node->upstream->has_spares)
        give_up(node, STATUS_RETRIES_USED_UP, whole.text);
    else
        fail_attempt(node, fault->problem.text, false);
}

static void take_notes(struct node *node, const struct rpc_reply *reply) {
    node->upstream->login_refused = reply->login_refused;
    if (!reply->answered)
        return;
    node->upstream->dialect = node->mode->work_method;
    node->upstream->logged_in = true;
    node->upstream->ping_seconds = reply->seconds;
}

/* For a call that a node need not have, or allow. False if it is to be made again. A server that
 * keeps failing at it is mined on without it. */
static bool is_answered(struct node *node, const struct rpc_reply *reply) {
    take_notes(node, reply);
    if (!reply->reached || reply->login_refused || rpc_node_is_not_ready(reply)) {
        on_no_work(node, reply);
        return false;
    }
    if (!reply->result && !reply->forbidden && rpc_may_succeed_later(reply) &&
        ++node->optional_failures <= MOST_OPTIONAL_FAILURES) {
        call_after(node, FREQUENT_POLL_SECONDS);
        return false;
    }
    return true;
}

/* False if the node has been given up on. */
static bool read_survey(struct node *node, const struct rpc_reply *reply) {
    struct problem problem;
    bool usable = node->mode->read_survey(&node->setting, reply->result, &problem);
    const bool tells_rate = json_is_number(json_object_get(reply->result, "networkhashps"));
    if (usable && node->options->max_rate > 0 && !tells_rate)
        usable = fail(&problem, "The node tells no network hash rate, which --max-rate needs");
    node->upstream->network_rate = node->setting.network_rate;
    node->next_survey = reply->result || reply->code == RPC_INTERNAL_ERROR
                            ? seconds_now() + (double)node->options->scan_time
                            : INFINITY;
    if (!usable)
        give_up(node, STATUS_BAD_INPUT, problem.text);
    return usable;
}

static void on_later_survey(void *owner, const struct rpc_reply *reply) {
    struct node *node = owner;
    if (reply->result && !node->stopped)
        read_survey(node, reply);
}

static void survey_when_due(struct node *node) {
    if (seconds_now() < node->next_survey || rpc_in_progress(&node->survey))
        return;
    node->next_survey = seconds_now() + (double)node->options->scan_time;
    const struct rpc_request request = node->mode->survey();
    rpc_start(&node->survey, &node->client, request.method, request.params, false, on_later_survey,
              node);
}

static void on_longpoll(void *owner, const struct rpc_reply *reply);

/* A poll in progress is left alone: the node would keep a thread on it until the next block. */
static void start_longpoll(struct node *node) {
    if (!node->longpoll_id || rpc_in_progress(&node->longpoll))
        return;
    node->longpoll_outdated = false;
    rpc_start(&node->longpoll, &node->client, node->mode->work_method,
              node->mode->request(&node->setting, node->longpoll_id), true, on_longpoll, node);
}

/* Work that is easier than a block is a pool's, where the mode can tell. */
static bool is_for_shares(const struct job *job) {
    return !target_is_zero(job->block_target) && target_compare(job->block_target, job->target) < 0;
}

static void say_who_is_paid(struct node *node, const struct job *job) {
    const char *payee = node->setting.address ? node->setting.address : node->mode->payee;
    if (is_for_shares(job))
        payee = "the login in the URL, as this is a pool that hands out shares";
    if (payee != node->upstream->payee)
        log_line(LOG_NOTICE, "Rewards from %s go to %s", node->upstream->endpoint.url, payee);
    node->upstream->payee = payee;
}

/* A job costs the batches in flight, so frequent polls pass on only what has changed. */
static void pass_job_on(struct node *node, struct job *job) {
    if (json_equal(job->origin, node->origin)) {
        job_free(job);
        return;
    }
    replace(&node->origin, node->mode->polls_often ? job->origin : NULL);
    node->has_job = node->has_had_job = true;
    say_who_is_paid(node, job);
    const bool new_block = follow_chain(&node->tip, node->setting.algo, job);
    node->sink->job(node->sink, job, new_block);
}

static void start_job(struct node *node, struct job *job) {
    node->waiting_on = 0;
    node->optional_failures = 0;
    pass_job_on(node, job);
    survey_when_due(node);
    if (node->may_longpoll)
        start_longpoll(node);
    if (node->mode->polls_often)
        call_after(node, FREQUENT_POLL_SECONDS);
    else
        call_after(node, rpc_in_progress(&node->longpoll) ? LONGPOLL_REFRESH_SECONDS
                                                          : (double)node->options->scan_time);
}

static void on_trial(void *owner, const struct rpc_reply *reply) {
    struct node *node = owner;
    struct job *job = node->on_trial;
    struct work_fault fault = {.is_beyond_nadir = true};
    if (!is_answered(node, reply))
        return;
    const enum trial_result result = node->mode->read_trial(job, reply, &fault.problem);
    node->outdated_trials = result == TRIAL_OUTDATED ? node->outdated_trials + 1 : 0;
    if (result == TRIAL_PASSED) {
        replace(&node->passed_shape, node->mode->shape_of(job));
        node->on_trial = NULL;
        start_job(node, job);
    } else if (result == TRIAL_FAILED) {
        refuse_work(node, &fault);
    } else if (node->outdated_trials > MOST_OUTDATED_TRIALS) {
        fail_attempt(node, "it calls each of its own templates out of date", false);
    } else {
        call_next(node);
    }
}

static bool awaits_rival(const struct node *node, const struct job *job) {
    const double waited = recipient_wait_on(node->recipient, chain_tip_of(job));
    return waited >= 0 && (waited < RIVAL_AFTER_SECONDS || node->upstream->is_stood_in_for);
}

static void take_job(struct node *node, struct job *job) {
    const struct solo_mode *mode = node->mode;
    recipient_note_tip(node->recipient, chain_tip_of(job));
    if (awaits_rival(node, job)) {
        job_free(job);
        stop_hashing(node);
        upstream_note_delay(node->upstream);
        call_after(node, SHORT_PAUSE_SECONDS);
    } else if (mode->trial && !json_equal(mode->shape_of(job), node->passed_shape)) {
        job_free(node->on_trial);
        node->on_trial = job;
        call(node, mode->trial(node->setting.algo, job), on_trial);
    } else {
        start_job(node, job);
    }
}

static struct rpc_request validation_of(const char *address) {
    return (struct rpc_request){"validateaddress", json_pack("[s]", address)};
}

static void on_payee(void *owner, const struct rpc_reply *reply);

static void take_work(struct node *node, json_t *work) {
    const struct solo_mode *mode = node->mode;
    const char *payee = mode->unknown_payee ? mode->unknown_payee(&node->setting, work) : NULL;
    if (payee) {
        replace(&node->work, work);
        call(node, validation_of(payee), on_payee);
        return;
    }
    struct work_fault fault = {0};
    struct job *job = mode->read_job(&node->setting, work, &fault);
    replace(&node->work, NULL);
    json_object_clear(node->setting.payee_scripts);
    if (job)
        take_job(node, job);
    else
        refuse_work(node, &fault);
}

static void on_payee(void *owner, const struct rpc_reply *reply) {
    struct node *node = owner;
    if (!is_answered(node, reply))
        return;
    const char *script = json_string_value(json_object_get(reply->result, "scriptPubKey"));
    json_object_set_new(node->setting.payee_scripts,
                        node->mode->unknown_payee(&node->setting, node->work),
                        json_string(script ? script : ""));
    take_work(node, node->work);
}

static void take_reply(struct node *node, json_t *work, bool is_longpoll) {
    json_t *id = json_object_get(work, "longpollid");
    const bool can_wait = node->mode->long_polls && !node->options->no_longpoll;
    /* A node that answers with the same id does not wait, and would be polled in a spin. */
    node->may_longpoll = !is_longpoll || !json_equal(id, node->longpoll_id);
    replace(&node->longpoll_id, can_wait && json_is_string(id) ? id : NULL);
    take_work(node, work);
}

static void on_longpoll(void *owner, const struct rpc_reply *reply) {
    struct node *node = owner;
    if (rpc_in_progress(&node->call) || !node->has_job)
        return; /* the next call brings work at least as new, or a poll that returns at once */
    if (!reply->result) {
        log_line(LOG_DEBUG, "long poll failed: %s", reply->failure);
        call_after(node, SHORT_PAUSE_SECONDS);
    } else if (node->longpoll_outdated) {
        start_longpoll(node);
    } else {
        take_reply(node, reply->result, true);
    }
}

static void on_work(void *owner, const struct rpc_reply *reply) {
    struct node *node = owner;
    const struct solo_setting *setting = &node->setting;
    take_notes(node, reply);
    if (reply->code == RPC_METHOD_NOT_FOUND && !node->has_had_job) {
        give_up(node, STATUS_BAD_INPUT, node->mode->explain_absence(node->options));
    } else if (reply->code == RPC_WRONG_USAGE && setting->algo_to_name) {
        give_up(node, STATUS_BAD_INPUT,
                "The node's chain has several algorithms, and the node cannot be asked for ours. "
                "Check -a, or start the node with another -algo");
    } else if (!reply->result) {
        on_no_work(node, reply);
    } else if (node->mode->address_use == ADDRESS_IN_COINBASE && setting->script.length == 0) {
        give_up(node, STATUS_BAD_INPUT,
                "The node gives no script for --coinbase-addr, and a guess could lose the reward. "
                "Use another kind of address (not MWEB). On an old node, such as GOSTcoin's, leave "
                "the address out: getwork then pays the node's own wallet");
    } else {
        take_reply(node, reply->result, false);
    }
}

static void on_address(void *owner, const struct rpc_reply *reply) {
    struct node *node = owner;
    take_notes(node, reply);
    if (!reply->result && reply->code != RPC_METHOD_NOT_FOUND) {
        on_no_work(node, reply);
        return;
    }
    if (reply->result && !json_is_true(json_object_get(reply->result, "isvalid"))) {
        struct problem problem;
        fail(&problem, "The node says that --coinbase-addr '%s' is no address of its chain",
             node->setting.address);
        give_up(node, STATUS_BAD_INPUT, problem.text);
        return;
    }
    const char *script = json_string_value(json_object_get(reply->result, "scriptPubKey"));
    if (!hex_append(&node->setting.script, script))
        node->setting.script.length = 0;
    node->address_checked = true;
    call_next(node);
}

static void on_first_survey(void *owner, const struct rpc_reply *reply) {
    if (is_answered(owner, reply) && read_survey(owner, reply))
        call_next(owner);
}

static void call_next(struct node *node) {
    const struct solo_mode *mode = node->mode;
    if (node->next_survey == 0)
        call(node, mode->survey(), on_first_survey);
    else if (node->setting.address && !node->address_checked)
        call(node, validation_of(node->setting.address), on_address);
    else
        call(node,
             (struct rpc_request){mode->work_method, mode->request
                                                         ? mode->request(&node->setting, NULL)
                                                         : json_array()},
             on_work);
}

static void on_verdict(void *owner, const char *rejection) {
    struct node *node = owner;
    if (node->stopped)
        return;
    if (!rejection) {
        node->rejections = 0;
    } else if (!means_stale(rejection)) {
        node->rejections++;
        replace(&node->passed_shape, NULL);
    }
    if (node->rejections < MOST_REJECTIONS) {
        call_next(node);
        return;
    }
    node->rejections = 0;
    fail_attempt(node, "it rejects every block", true);
}

static void submit(struct source *source, const struct job *job, const struct share *share) {
    struct node *node = (struct node *)source;
    if (is_for_shares(job)) {
        recipient_send(node->recipient, node->mode, job, share, false);
        return;
    }
    if (awaits_rival(node, job)) {
        node->sink->write_off(node->sink, SHARE_STALE, 1);
        return;
    }
    recipient_send(node->recipient, node->mode, job, share, true);
    node->longpoll_outdated = true;
    forget_job(node);
    node->sink->idle(node->sink); /* any other hit is a rival for the same height */
    rpc_cancel(&node->call);
    if (!node->stopped)
        call_after(node, SHORT_PAUSE_SECONDS);
}

static void exhausted(struct source *source) {
    struct node *node = (struct node *)source;
    if (!rpc_in_progress(&node->call))
        call_after(node, 0);
}

static void start(struct source *source, uv_loop_t *loop, struct sink *sink) {
    struct node *node = (struct node *)source;
    node->sink = sink;
    transfers_open(&node->client.transfers, loop, node->options, &node->upstream->endpoint);
    node->timer = timer_new(loop, node);
    node->setting.payee_scripts = json_object();
    uv_random(NULL, NULL, node->setting.tag, sizeof node->setting.tag, 0, NULL);
    uv_random(NULL, NULL, &node->setting.random, sizeof node->setting.random, 0, NULL);
    recipient_listen(node->recipient, on_verdict, node);
    call_next(node);
}

static void close_source(struct source *source) {
    struct node *node = (struct node *)source;
    recipient_listen(node->recipient, NULL, NULL);
    rpc_cancel(&node->survey);
    rpc_cancel(&node->call);
    rpc_cancel(&node->longpoll);
    handle_free(node->timer);
    transfers_close(&node->client.transfers);
    bytes_free(&node->setting.script);
    job_free(node->on_trial);
    json_t *const held[] = {node->setting.payee_scripts, node->work, node->passed_shape,
                            node->origin, node->longpoll_id};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        json_decref(held[i]);
}

struct source *node_source_new(struct upstream *upstream, struct recipient *recipient) {
    const struct solo_mode *mode =
        solo_mode_for(upstream->algo, &upstream->options, upstream->address != NULL);
    struct node *node = allocated(malloc(sizeof *node));
    *node = (struct node){
        .source = {.start = start, .submit = submit, .close = close_source, .exhausted = exhausted},
        .mode = mode,
        .setting = {.algo = upstream->algo, .address = upstream->address},
        .upstream = upstream,
        .options = &upstream->options,
        .recipient = recipient,
        .client = {.version = mode->rpc_version,
                   .access_setting = mode->access_setting,
                   .holds_login_back =
                       mode->may_be_pool && upstream->endpoint.password_is_inherited},
    };
    return &node->source;
}
