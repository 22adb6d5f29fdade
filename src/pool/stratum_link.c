#include "src/pool/stratum_link.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/clock.h"
#include "src/base/log.h"
#include "src/pool/dialect_cache.h"
#include "src/pool/held_shares.h"
#include "src/pool/transport/stream.h"
#include "src/protocol/core/dialect.h"

#define LEAST_REDIRECT_SECONDS 0.25
/* A pool that hangs up or stays silent for this long after an optional request may not know it. */
#define CHOKING_SECONDS 5.0
#define BAN_MEMORY_SECONDS 3600.0
enum {
    MAX_UNSENT_BYTES = 4 << 20,
    MAX_REDIRECTS = 5, /* in a row, without a job */
    FIRST_GREETING_SECONDS = 3,
    /* open-ethereum-pool bans an address at its fifth mining.subscribe in BAN_MEMORY_SECONDS. */
    MAX_REFUSED_GREETINGS = 2,
    TICK_MS = 1000 / STRATUM_TICKS_PER_SECOND,
};

struct pool {
    struct source source;
    struct upstream *upstream;
    struct pool_habits *habits; /* the upstream's */
    struct sink *sink;

    struct transfers transfers;
    struct stream stream;
    uv_timer_t *timer;         /* the silence limit while connected, and the pause while not */
    struct conversation *talk; /* NULL while not */
    uint64_t connections;
    double connected_at;
    bool heard, fruitless;    /* of this connection */
    struct redirect redirect; /* for the next one */
    unsigned redirects;
    uint64_t random;
    char session[MAX_SESSION_BYTES];
    struct held_shares held;

    uv_timer_t *tick; /* runs while there is a conversation */
    struct greetings greetings;
    size_t greetings_failed;                  /* in this attempt */
    int64_t greeting_seconds, greeting_ticks; /* the wait for an answer: its limit, and so far */
    bool plain, modest;                       /* for the rest of this attempt */
    const struct dialect *announced;
};

static void connect_now(uv_timer_t *timer);

static uint64_t refusals_in_a_row(const struct pool *pool) {
    return pool->talk->fruitless.refused.shares +
           (pool->talk->has_accepted ? 0 : pool->habits->refusals);
}

static void hang_up(struct pool *pool) {
    uv_timer_stop(pool->tick);
    stream_close(&pool->stream);
    if (pool->talk) {
        memcpy(pool->session, pool->talk->session, sizeof pool->session);
        pool->habits->refusals = refusals_in_a_row(pool);
        conversation_end(pool->talk);
    }
    free(pool->talk);
    pool->talk = NULL;
}

static bool is_guessing_dialect(const struct pool *pool) {
    return pool->greetings.count > 1 && stream_is_up(&pool->stream) && !pool->talk->understood;
}

/* Only the first greeting can offend: the others are a login, which any pool may refuse. */
static size_t choose_next_greeting(struct pool *pool) {
    struct pool_habits *habits = pool->habits;
    if (seconds_now() - habits->refusals_since > BAN_MEMORY_SECONDS)
        habits->refused_greetings = 0;
    if (habits->greeting == 0 && pool->heard && habits->refused_greetings++ == 0)
        habits->refusals_since = seconds_now();
    const size_t next = (habits->greeting + 1) % pool->greetings.count;
    return next == 0 && habits->refused_greetings >= MAX_REFUSED_GREETINGS ? 1 : next;
}

/* A wrong greeting is not a dead pool, so an attempt has failed only when every one has. */
static bool move_to_next_greeting(struct pool *pool, const char *reason) {
    const struct greetings *greetings = &pool->greetings;
    const size_t failed = pool->habits->greeting;
    pool->habits->greeting = choose_next_greeting(pool);
    if (++pool->greetings_failed == greetings->count || pool->habits->greeting == failed) {
        if (pool->greeting_seconds < pool->upstream->options.timeout) /* it may just be slow */
            pool->greeting_seconds *= 2;
        return false;
    }
    log_line(pool->upstream->down ? LOG_DEBUG : LOG_NOTICE, "Trying %s, since %s failed: %s",
             greetings->dialects[pool->habits->greeting]->name, pool->talk->dialect->name, reason);
    return true;
}

static bool may_choke_on_greeting(const struct pool *pool) {
    const struct conversation *talk = pool->talk;
    return talk->greeted_with_extras && stream_is_up(&pool->stream) &&
           (!talk->subscribed || (talk->got_junk && !talk->authorized));
}

static bool move_to_plain_greeting(struct pool *pool, const char *reason) {
    if (!may_choke_on_greeting(pool))
        return false;
    log_line(LOG_DEBUG, "trying a plain mining.subscribe, since the greeting failed: %s", reason);
    pool->plain = true;
    pool->habits->chokes_on_extras |= pool->talk->got_junk;
    return true;
}

static void end_connection(struct pool *pool, struct redirect next) {
    hang_up(pool);
    pool->greetings_failed = 0;
    pool->plain = pool->modest = false;
    pool->redirect = next;
    pool->sink->suspend(pool->sink);
}

static void follow_redirect(struct pool *pool) {
    log_line(LOG_NOTICE, "%s", pool->talk->ending.text);
    end_connection(pool, pool->talk->redirect);
    timer_set(pool->timer, connect_now, fmax(pool->redirect.wait, LEAST_REDIRECT_SECONDS));
}

static void fail_attempt(struct pool *pool, const char *reason) {
    struct upstream *upstream = pool->upstream;
    log_line(upstream_failure_level(upstream), "Stratum connection %s: %s",
             pool->talk->job ? "interrupted" : "failed", reason);
    const double pause = upstream_retry(
        upstream, reason, pool->fruitless || refusals_in_a_row(pool) >= LONGEST_FRUITLESS_RUN);
    end_connection(pool, (struct redirect){0});
    pool->redirects = 0;
    held_expire(&pool->held, pool->sink, seconds_now());
    if (pause >= 0) {
        timer_set(pool->timer, connect_now, pause);
    } else {
        uv_timer_stop(pool->timer);
        pool->sink->stop(pool->sink, STATUS_RETRIES_USED_UP);
    }
}

static void on_failure(struct pool *pool, const char *reason) {
    if (is_guessing_dialect(pool) ? move_to_next_greeting(pool, reason)
                                  : move_to_plain_greeting(pool, reason)) {
        hang_up(pool);
        timer_set(pool->timer, connect_now, 0);
    } else {
        fail_attempt(pool, reason);
    }
}

static void retry_without_extranonce(struct pool *pool, const char *reason) {
    log_line(LOG_DEBUG, "trying without mining.extranonce.subscribe, after which: %s", reason);
    pool->modest = true;
    pool->habits->chokes_on_extranonce |= pool->talk->got_junk;
    hang_up(pool);
    pool->sink->suspend(pool->sink);
    timer_set(pool->timer, connect_now, 0);
}

static bool may_choke_on_extranonce(const struct conversation *talk) {
    return talk->extranonce_asked_at > 0 &&
           seconds_now() - talk->extranonce_asked_at <= CHOKING_SECONDS;
}

static void on_stream_failure(void *owner, const char *reason) {
    struct pool *pool = owner;
    const struct conversation *talk = pool->talk;
    struct problem with_advice;
    if (may_choke_on_extranonce(talk)) {
        retry_without_extranonce(pool, reason);
    } else if (stream_is_up(&pool->stream) && !talk->endpoint->tls && !pool->upstream->dialect &&
               !talk->subscribed) {
        fail(&with_advice, "%s. If the port is for TLS, give stratum+ssl://", reason);
        on_failure(pool, with_advice.text);
    } else {
        on_failure(pool, reason);
    }
}

static void on_conversation_end(struct pool *pool) {
    if (pool->talk->got_junk && may_choke_on_extranonce(pool->talk))
        retry_without_extranonce(pool, pool->talk->ending.text);
    else if (!pool->talk->redirect.port)
        on_failure(pool, pool->talk->ending.text);
    else if (++pool->redirects > MAX_REDIRECTS)
        fail_attempt(pool, "the pool keeps redirecting, and gives no work");
    else
        follow_redirect(pool);
}

/* A pool may have forgotten the login, so it gets another before it counts as down. */
static void on_fruitless_shares(struct pool *pool) {
    if (!pool->talk->refuses_shares || pool->habits->logged_in_again) {
        pool->fruitless = true;
        fail_attempt(pool, pool->talk->ending.text);
        return;
    }
    log_line(LOG_WARNING, "Logging in again: %s", pool->talk->ending.text);
    upstream_note_second_login(pool->upstream);
    end_connection(pool, (struct redirect){0});
    *pool->session = '\0';
    timer_set(pool->timer, connect_now, 0);
}

static void on_silence(uv_timer_t *timer) { on_failure(timer->data, "timed out (see -T)"); }

static void flush(struct pool *pool) {
    stream_write(&pool->stream, pool->talk->output.data, pool->talk->output.length);
    pool->talk->output.length = 0;
}

static bool greeting_is_overdue(struct pool *pool, double now) {
    if (is_guessing_dialect(pool))
        return ++pool->greeting_ticks > pool->greeting_seconds * STRATUM_TICKS_PER_SECOND;
    return may_choke_on_greeting(pool) && now - pool->stream.up_since > CHOKING_SECONDS;
}

static void on_tick(uv_timer_t *timer) {
    struct pool *pool = timer->data;
    const double now = seconds_now();
    const double patience = (double)pool->upstream->endpoint.connect_seconds;
    if (greeting_is_overdue(pool, now)) {
        on_failure(pool, "no answer to the greeting");
    } else if (!pool->talk->job && now - pool->connected_at > patience) {
        on_failure(pool, "timed out waiting for a job (see -T)");
    } else if (!conversation_watch_shares(pool->talk, now)) {
        on_fruitless_shares(pool);
    } else {
        conversation_tick(pool->talk);
        flush(pool);
    }
}

static void take_notes(struct pool *pool) {
    const struct conversation *talk = pool->talk;
    struct upstream *upstream = pool->upstream;
    if (!pool->heard)
        upstream->ping_seconds = talk->now - pool->stream.up_since;
    else if (talk->ping_seconds > 0)
        upstream->ping_seconds = talk->ping_seconds;
    pool->heard = true;
    if (talk->understood || (talk->subscribed && pool->greetings.count == 1))
        upstream->dialect = talk->dialect->name;
    upstream->logged_in = talk->authorized;
    upstream->login_refused = talk->login_refused;
    upstream->rolls_version = talk->rolls_version;
    if (talk->job)
        pool->redirects = 0;
    if (talk->has_accepted)
        pool->habits->logged_in_again = false;
    if (pool->greetings.count > 1 && talk->job && talk->dialect != pool->announced) {
        log_line(LOG_INFO, "The pool speaks %s", talk->dialect->name);
        pool->announced = talk->dialect;
        greeting_remember(&pool->greetings, talk->endpoint, pool->habits->greeting);
    }
}

static void send_shares(struct pool *pool) {
    if (pool->talk->job)
        held_release(&pool->held, pool->talk, seconds_now());
    flush(pool);
}

static void on_data(void *owner, const char *data, size_t length) {
    struct pool *pool = owner;
    timer_set(pool->timer, on_silence, (double)pool->upstream->options.timeout);
    pool->talk->now = seconds_now();
    const bool goes_on = conversation_receive(pool->talk, data, length);
    take_notes(pool);
    if (!goes_on)
        on_conversation_end(pool);
    else if (pool->stream.unsent.length > MAX_UNSENT_BYTES)
        on_failure(pool, "the pool has stopped reading");
    else if (!conversation_watch_shares(pool->talk, pool->talk->now))
        on_fruitless_shares(pool);
    else
        send_shares(pool);
}

static void connect_now(uv_timer_t *timer) {
    struct pool *pool = timer->data;
    const struct upstream *upstream = pool->upstream;
    struct conversation *talk = pool->talk = allocated(calloc(1, sizeof *talk));
    talk->algo = upstream->algo;
    talk->options = &upstream->options;
    talk->endpoint = &upstream->endpoint;
    talk->sink = pool->sink;
    talk->dialect = pool->greetings.dialects[pool->habits->greeting];
    talk->factor = &pool->habits->factor;
    talk->random = pool->random;
    talk->serial = ++pool->connections;
    talk->plain = pool->plain || pool->habits->chokes_on_extras;
    talk->modest = pool->modest || pool->habits->chokes_on_extranonce;
    memcpy(talk->session, pool->session, sizeof talk->session);

    pool->connected_at = seconds_now();
    pool->greeting_ticks = 0;
    pool->heard = pool->fruitless = false;
    uv_timer_start(pool->tick, on_tick, TICK_MS, TICK_MS);
    if (pool->redirect.port)
        stream_open(&pool->stream, &pool->transfers, pool->redirect.host, pool->redirect.port);
    else
        stream_open(&pool->stream, &pool->transfers, talk->endpoint->host, talk->endpoint->port);
    timer_set(pool->timer, on_silence, (double)upstream->options.timeout);
    conversation_begin(talk);
    flush(pool);
}

static void start(struct source *source, uv_loop_t *loop, struct sink *sink) {
    struct pool *pool = (struct pool *)source;
    pool->sink = sink;
    transfers_open(&pool->transfers, loop, &pool->upstream->options, &pool->upstream->endpoint);
    pool->timer = timer_new(loop, pool);
    pool->tick = timer_new(loop, pool);
    uv_random(NULL, NULL, &pool->random, sizeof pool->random, 0, NULL);
    connect_now(pool->timer);
}

static bool is_share(struct source *source, const struct job *job, const struct share *share) {
    const struct pool *pool = (struct pool *)source;
    return pool->talk ? conversation_wants(pool->talk, job, share) : meets_target(job, share);
}

static void submit(struct source *source, const struct job *job, const struct share *share) {
    struct pool *pool = (struct pool *)source;
    if (pool->talk && job->connection_serial == pool->talk->serial)
        conversation_submit(pool->talk, job, share, seconds_now());
    else if (!held_add(&pool->held, job, share, seconds_now()))
        pool->sink->write_off(pool->sink, SHARE_LOST, 1);
    if (pool->talk)
        send_shares(pool);
}

static bool awaits_verdict(struct source *source) {
    const struct pool *pool = (struct pool *)source;
    return pool->talk && pool->talk->unanswered > 0;
}

static bool congested(struct source *source) {
    const struct pool *pool = (struct pool *)source;
    return pool->talk && conversation_congested(pool->talk, seconds_now());
}

static void close_source(struct source *source) {
    struct pool *pool = (struct pool *)source;
    hang_up(pool);
    held_abandon(&pool->held, pool->sink);
    handle_free(pool->timer);
    handle_free(pool->tick);
    transfers_close(&pool->transfers);
}

struct source *pool_source_new(struct upstream *upstream) {
    struct pool *pool = allocated(malloc(sizeof *pool));
    *pool = (struct pool){
        .source = {.start = start,
                   .submit = submit,
                   .close = close_source,
                   .is_share = is_share,
                   .awaits_verdict = awaits_verdict,
                   .congested = congested},
        .upstream = upstream,
        .habits = &upstream->habits,
        .stream = {.owner = pool, .on_data = on_data, .on_failure = on_stream_failure},
        .greetings = greetings_for(upstream->algo, upstream->endpoint.dialect),
        .greeting_seconds = FIRST_GREETING_SECONDS,
    };
    if (!pool->habits->greeting_is_chosen)
        pool->habits->greeting = greeting_recall(&pool->greetings, &upstream->endpoint);
    pool->habits->greeting_is_chosen = true;
    return &pool->source;
}
