#include "src/pool/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compat/clock.h"
#include "src/base/hex.h"
#include "src/job/target.h"
#include "src/pool/detect_link.h"
#include "src/pool/dialect_cache.h"
#include "src/pool/node_link.h"
#include "src/pool/stratum_link.h"

#define LONG_SHARE_SECONDS 300.0
#define NOTABLE_CHANGE 4.0
#define COPY_TEXT(field, text) snprintf(field, sizeof(field), "%s", text)

/* Once over the limit, a value stays so until it is down to `resume`. */
static bool exceeds(double value, double limit, double resume, bool paused) {
    return limit > 0 && value > (paused && resume > 0 ? fmin(limit, resume) : limit);
}

static void apply_limits(struct member *member) {
    const struct options *options = &member->upstream.options;
    const double difficulty = member->status.network_difficulty;
    const double rate = member->upstream.network_rate;
    const bool too_hard =
        exceeds(difficulty, options->max_diff, options->resume_diff, member->paused);
    const bool too_busy = exceeds(rate, options->max_rate, options->resume_rate, member->paused);
    if (member->paused == (too_hard || too_busy))
        return;
    member->paused = !member->paused;
    if (too_hard)
        log_line(LOG_NOTICE, "Pausing %s: the network's difficulty, %g, is above --max-diff",
                 member->status.name, difficulty);
    else if (too_busy)
        log_line(LOG_NOTICE, "Pausing %s: the network's rate, %s, is above --max-rate",
                 member->status.name, format_rate(rate).text);
    else
        log_line(LOG_NOTICE, "Resuming %s: its network is within the limits again",
                 member->status.name);
}

bool member_has_work(const struct member *member) { return member->job && !member->paused; }

static void feed(struct member *member, bool clean) {
    struct sink *supervisor = member->supervisor;
    if (!member->fed)
        supervisor->use_algo(supervisor, member->upstream.algo);
    member->fed = true;
    supervisor->job(supervisor, job_copy(member->job), clean);
}

static bool should_feed(const struct member *member) {
    return member->current && member_has_work(member);
}

void member_refresh(struct member *member) {
    if (member->job)
        apply_limits(member);
    if (should_feed(member) && !member->fed) {
        feed(member, false);
    } else if (!should_feed(member) && member->fed) {
        member->fed = false;
        member->supervisor->suspend(member->supervisor);
    }
}

static void note_target(struct member *member) {
    const struct job *job = member->job;
    member->status.difficulty = job_difficulty(job, job->target) * job->difficulty_factor;
    member->share_work = 1 / target_chance(job->target);
}

static void note_job(struct member *member) {
    const struct job *job = member->job;
    struct pool_status *status = &member->status;
    const json_t *name = json_is_array(job->origin) ? json_array_get(job->origin, 0) : job->origin;
    const bool named = member->source_kind == ENDPOINT_POOL && json_is_string(name);
    COPY_TEXT(status->job, named ? json_string_value(name) : "");
    uint8_t target[NADIR_HASH_BYTES];
    status->network_difficulty = job_block_target(job, target) ? job_difficulty(job, target) : 0;
    status->height = job->height;
    status->extranonce2_bytes = (unsigned)job->extranonce_bytes;
    note_target(member);
}

static void on_job(struct sink *sink, struct job *job, bool clean) {
    struct member *member = (struct member *)sink;
    const bool had_work = member_has_work(member);
    job->source_serial = member->source_serial;
    job_free(member->job);
    member->job = job;
    note_job(member);
    upstream_note_work(&member->upstream);
    apply_limits(member);
    if (should_feed(member))
        feed(member, clean);
    else if (member->fed && clean)
        member->supervisor->idle(member->supervisor);
    member_refresh(member);
    if (had_work != member_has_work(member))
        member->on_change(member->owner);
}

static void on_retarget(struct sink *sink, const struct job *job) {
    struct member *member = (struct member *)sink;
    job_retarget(member->job, job);
    note_target(member);
    if (member->fed)
        member->supervisor->retarget(member->supervisor, job);
}

static void on_suspend(struct sink *sink) {
    struct member *member = (struct member *)sink;
    job_free(member->job);
    member->job = NULL;
    member_refresh(member);
    member->on_change(member->owner);
}

static void on_idle(struct sink *sink) {
    struct member *member = (struct member *)sink;
    if (member->fed)
        member->supervisor->idle(member->supervisor);
    on_suspend(sink);
}

static void on_verdict(struct sink *sink, struct share_summary share, const char *rejection) {
    struct member *member = (struct member *)sink;
    count_verdict(&member->status.shares, share, !rejection);
    diagnosis_note(&member->diagnosis, share, rejection);
    member->supervisor->verdict(member->supervisor, share, rejection);
    if (!rejection) {
        member->last_acceptance = seconds_now();
        upstream_note_acceptance(&member->upstream);
    } else if (!member->diagnosed && diagnosis_is_due(&member->diagnosis, &member->status.shares)) {
        struct problem cause;
        diagnosis_explain(&member->diagnosis, &member->upstream, &cause);
        log_line(LOG_ERROR, "Likely cause of the rejects: %s", cause.text);
        member->diagnosed = true;
    }
    if (member->shares_limit > 0)
        member->on_change(member->owner);
}

static void on_write_off(struct sink *sink, enum write_off kind, uint64_t shares) {
    struct member *member = (struct member *)sink;
    count_write_off(&member->status.shares, kind, shares);
    member->supervisor->write_off(member->supervisor, kind, shares);
}

static void on_stop(struct sink *sink, enum status status) {
    ((struct member *)sink)->ending = status;
    on_suspend(sink);
}

static bool is_utf8(const char *text) {
    json_t *string = json_string(text);
    json_decref(string);
    return string != NULL;
}

static bool suits_as_pool(const struct upstream *upstream, struct problem *problem) {
    const struct endpoint *endpoint = &upstream->endpoint;
    if (greetings_for(upstream->algo, endpoint->dialect).count == 0)
        return fail(problem, "-o %s names the dialect %s, which is not for %s; give stratum+%s://",
                    endpoint->url, endpoint->dialect, upstream->algo->module.name,
                    endpoint->tls ? "ssl" : "tcp");
    if (!*endpoint->user)
        return fail(problem,
                    "%s needs a login, or it pays nobody: give the wallet with -u after its -o, or "
                    "as \"user\" in the config file",
                    endpoint->url);
    if (!is_utf8(endpoint->user) || !is_utf8(endpoint->password))
        return fail(problem, "the user and the password must be UTF-8 text");
    return endpoint_uses_whole_url(endpoint, problem);
}

static bool suits_as_node(const struct upstream *upstream, struct problem *problem) {
    const char *name = upstream->algo->module.name;
    const char *address = upstream->address;
    const struct solo_mode *mode =
        solo_mode_for(upstream->algo, &upstream->options, address != NULL);
    if (!mode)
        return fail(problem, "%s is mined on pools only: nadir cannot build its blocks", name);
    if (!address && mode->address_use == ADDRESS_IN_REQUEST)
        return fail(problem, "%s needs --coinbase-addr: its node keeps no block without one", name);
    if (!address)
        return true;
    if (mode->address_use != ADDRESS_NOT_TAKEN)
        return is_utf8(address) || fail(problem, "the address must be UTF-8 text");
    if (upstream->options.no_gbt)
        return fail(problem,
                    "--coinbase-addr cannot be used with --no-gbt: getwork pays the node's wallet");
    return fail(problem,
                "--coinbase-addr cannot be used with %s: set the address on the node. If it is "
                "for an earlier -o, give this one --coinbase-addr " NO_COINBASE_ADDRESS,
                name);
}

static bool suits(const struct upstream *upstream, struct problem *problem) {
    const struct algo *algo = upstream->algo;
    if (greetings_for(algo, NULL).count == 0)
        return fail(problem,
                    "%s needs a header or a dialect (%s) that this nadir gets from no pool or node",
                    algo->module.name, algo->module.dialect);
    if (upstream->endpoint.kind == ENDPOINT_POOL)
        return suits_as_pool(upstream, problem);
    return upstream->endpoint.kind == ENDPOINT_UNKNOWN || suits_as_node(upstream, problem);
}

/* A node that comes before any address gets the next one if it can pay that, and not its own
 * wallet. */
static const char *address_for(const struct upstream *upstream, const struct pool_options *pool) {
    const struct solo_mode *mode = solo_mode_for(upstream->algo, &upstream->options, true);
    const bool can_pay = mode && (mode->address_use != ADDRESS_NOT_TAKEN || mode == &getwork_mode);
    return pool->coinbase_address || !can_pay ? pool->coinbase_address : pool->later_address;
}

bool member_init(struct member *member, const struct options *options,
                 const struct pool_options *pool, const struct algo *algo,
                 struct problem *problem) {
    *member = (struct member){
        .sink = {.job = on_job,
                 .retarget = on_retarget,
                 .idle = on_idle,
                 .verdict = on_verdict,
                 .stop = on_stop,
                 .suspend = on_suspend,
                 .write_off = on_write_off},
        .upstream = {.algo = algo, .options = *options},
        .time_limit = pool->time_limit,
        .shares_limit = pool->shares_limit,
        .disabled = pool->disabled,
    };
    struct upstream *upstream = &member->upstream;
    upstream->options.timeout = pool->timeout;
    upstream->options.scan_time = pool->scan_time;
    upstream->options.max_diff = pool->max_diff;
    upstream->options.max_rate = pool->max_rate;
    upstream->habits.factor =
        factor_search_start(&algo->module, options->difficulty_multiplier == 0);
    COPY_TEXT(member->status.algo, pool->disabled && pool->algo ? pool->algo : algo->module.name);
    if (!endpoint_parse(&upstream->endpoint, pool, problem))
        return pool->disabled;
    if (pool->name)
        COPY_TEXT(member->status.name, pool->name);
    else
        snprintf(member->status.name, sizeof member->status.name, "%s:%d", upstream->endpoint.host,
                 upstream->endpoint.port);
    upstream->address = address_for(upstream, pool);
    return pool->disabled || suits(upstream, problem);
}

void member_free(struct member *member) { endpoint_free(&member->upstream.endpoint); }

void member_refuse(struct member *member, const char *reason) {
    log_line(LOG_ERROR, "%s", reason);
    fail(&member->upstream.last_failure, "%s", reason);
    on_stop(&member->sink, STATUS_BAD_INPUT);
}

void member_tell_share_time(struct member *member, double rate) {
    const double seconds = member->share_work / rate;
    const bool is_long = seconds > LONG_SHARE_SECONDS;
    if (member->told_seconds > 0 && !(is_long && seconds > NOTABLE_CHANGE * member->told_seconds))
        return;
    member->told_seconds = seconds;
    log_line(is_long ? LOG_NOTICE : LOG_INFO,
             "At this rig's rate, a %s on %s takes about %s on average",
             member->source_kind == ENDPOINT_NODE ? "block" : "share", member->status.name,
             format_duration(seconds).text);
}

static struct source *make_source(struct member *member) {
    struct upstream *upstream = &member->upstream;
    if (upstream->endpoint.kind == ENDPOINT_NODE)
        return node_source_new(upstream, member->recipient);
    return upstream->endpoint.kind == ENDPOINT_POOL ? pool_source_new(upstream)
                                                    : detect_source_new(upstream);
}

void member_open(struct member *member, uv_loop_t *loop, uint64_t serial) {
    struct upstream *upstream = &member->upstream;
    struct problem problem;
    if (!suits(upstream, &problem)) { /* its kind may be news */
        member_refuse(member, problem.text);
        return;
    }
    member->source_serial = serial;
    member->source_kind = upstream->endpoint.kind;
    member->source = make_source(member);
    if (!upstream->down && member->source_kind != ENDPOINT_UNKNOWN)
        log_line(LOG_INFO, "Starting on %s", upstream->endpoint.url);
    member->source->start(member->source, loop, &member->sink);
}

void member_close(struct member *member) {
    if (!member->source)
        return;
    member->source->close(member->source);
    free(member->source);
    job_free(member->job);
    member->source = NULL;
    member->job = NULL;
    member->paused = false;
    member->upstream.working_since = member->upstream.pause = 0;
    member_refresh(member);
}

void member_stand_by(struct member *member) {
    member_close(member);
    member->upstream.down = false;
    member->upstream.failures = 0;
}

bool member_awaits_verdict(const struct member *member) {
    struct source *source = member->source;
    return source && source->awaits_verdict && source->awaits_verdict(source);
}

bool member_is_share(const struct member *member, const struct job *job,
                     const struct share *share) {
    struct source *source = member->source;
    return source && source->is_share && job->source_serial == member->source_serial
               ? source->is_share(source, job, share)
               : meets_target(job, share);
}

void member_submit(struct member *member, const struct job *job, const struct share *share) {
    count_found(&member->status.shares);
    if (!member->source || job->source_serial != member->source_serial) {
        on_write_off(&member->sink, SHARE_LOST, 1);
        return;
    }
    uint8_t extranonce[MAX_EXTRANONCE_BYTES];
    job_write_extranonce(job, share->roll, extranonce);
    hex_encode(extranonce, job->extranonce_bytes, member->status.extranonce2);
    member->source->submit(member->source, job, share);
}

static enum pool_state state_of(const struct member *member) {
    if (member->disabled)
        return POOL_DISABLED;
    if (member->upstream.down || seconds_now() < member->unfit_until)
        return POOL_DOWN;
    if (member->paused)
        return POOL_PAUSED;
    if (member->fed)
        return POOL_MINING;
    return member->source && !member->job ? POOL_CONNECTING : POOL_STANDBY;
}

void member_report(const struct member *member, struct pool_status *status) {
    const struct upstream *upstream = &member->upstream;
    const struct endpoint *endpoint = &upstream->endpoint;
    *status = member->status;
    if (*status->name) { /* a disabled pool's URL may be malformed */
        COPY_TEXT(status->url, endpoint->url);
        COPY_TEXT(status->user, endpoint->kind == ENDPOINT_POOL ? endpoint->user : "");
    }
    status->state = state_of(member);
    status->network_rate = upstream->network_rate;
    status->ping_seconds = upstream->ping_seconds;
    status->disconnects = upstream->disconnects;
    if (member->last_acceptance > 0)
        status->seconds_since_share = seconds_now() - member->last_acceptance;
}
