#include "src/pool/pool_list.h"

#include <stdlib.h>
#include <string.h>

#include "compat/clock.h"
#include "src/algo/catalog.h"
#include "src/base/url.h"
#include "src/pool/failover.h"
#include "src/pool/flag_check.h"
#include "src/pool/passwords.h"
#include "src/pool/transport/transfers.h"

enum { REVIEW_MS = 100 };
/* Another program may have held the cards' memory, so such a pool is not left out for good. */
#define UNFIT_SECONDS 1800.0

static void review_soon(void *owner) {
    const struct roster *roster = owner;
    uv_timer_start(roster->timer, roster_review, 0, REVIEW_MS);
}

static void enrol(struct roster *roster, struct member *member) {
    member->supervisor = roster->sink;
    member->on_change = review_soon;
    member->owner = roster;
    member->current = member == &roster->members[roster->current];
}

/* A spare's blocks do not wait for its turn. */
static void send_saved_blocks(struct roster *roster) {
    for (unsigned i = 0; i < roster->count; i++) {
        struct endpoint *endpoint = &roster->members[i].upstream.endpoint;
        if (roster->members[i].disabled || endpoint->kind == ENDPOINT_POOL ||
            !outbox_has_block_for(roster->outbox, endpoint))
            continue;
        if (endpoint->kind == ENDPOINT_UNKNOWN)
            endpoint_settle(endpoint, ENDPOINT_NODE);
        roster_enrol_node(roster, i);
    }
    if (roster->longest_wait == 0)
        outbox_log_orphans(roster->outbox);
}

static void start(struct source *source, uv_loop_t *loop, struct sink *sink) {
    struct roster *roster = (struct roster *)source;
    roster->sink = sink;
    roster->timer = timer_new(loop, roster);
    roster->reviewed_at = seconds_now();
    for (unsigned i = 0; i < roster->count; i++)
        enrol(roster, &roster->members[i]);
    roster->outbox = outbox_open(loop);
    send_saved_blocks(roster);
    roster_keep_open(roster, roster->current, roster->reviewed_at);
    review_soon(roster);
}

static bool is_share(struct source *source, const struct job *job, const struct share *share) {
    return member_is_share(roster_owner_of((struct roster *)source, job), job, share);
}

static void submit(struct source *source, const struct job *job, const struct share *share) {
    member_submit(roster_owner_of((struct roster *)source, job), job, share);
}

static void missed(struct source *source, const struct job *job) {
    struct share_counts *counts = &roster_owner_of((struct roster *)source, job)->status.shares;
    count_found(counts);
    count_write_off(counts, SHARE_STALE, 1);
}

static void searched(struct source *source, const struct finished_batch *batch) {
    (void)batch;
    struct roster *roster = (struct roster *)source;
    if (roster->turn_began == 0 && roster->members[roster->current].fed)
        roster->turn_began = seconds_now();
}

static void exhausted(struct source *source) {
    struct source *current = roster_owner_of((struct roster *)source, NULL)->source;
    if (current && current->exhausted)
        current->exhausted(current);
    else
        log_line(LOG_WARNING, "Every header of this job is used up; idle until the next");
}

static bool awaits_verdict(struct source *source) {
    const struct roster *roster = (struct roster *)source;
    for (unsigned i = 0; i < roster->count; i++)
        if (member_awaits_verdict(&roster->members[i]))
            return true;
    return outbox_awaits_verdict(roster->outbox);
}

static bool congested(struct source *source) {
    struct source *current = roster_owner_of((struct roster *)source, NULL)->source;
    return current && current->congested && current->congested(current);
}

static unsigned report(struct source *source, struct pool_status *pools, unsigned capacity,
                       unsigned *current) {
    const struct roster *roster = (struct roster *)source;
    const unsigned count = roster->count < capacity ? roster->count : capacity;
    for (unsigned i = 0; i < count; i++)
        member_report(&roster->members[i], &pools[i]);
    *current = roster->current;
    return count;
}

static bool switch_pool(struct source *source, int index) {
    struct roster *roster = (struct roster *)source;
    const unsigned wanted =
        index == -1 ? roster_next_enabled(roster, roster->current) : (unsigned)index;
    if (wanted >= roster->count || roster->members[wanted].disabled ||
        (index == -1 && wanted == roster->current))
        return false;
    roster->home = roster->first_spare = wanted;
    struct member *member = &roster->members[wanted];
    member->unfit_until = 0;
    if (member->upstream.down && !member_awaits_verdict(member))
        member_stand_by(member); /* to be tried at once */
    roster_review(roster->timer);
    return true;
}

static bool leave_pool(struct source *source, const char *reason) {
    struct roster *roster = (struct roster *)source;
    struct member *current = &roster->members[roster->current];
    const double now = seconds_now();
    bool has_other = false;
    for (const struct member *other = roster->members; other < roster->members + roster->count;
         other++)
        has_other |= other != current && !other->disabled && now >= other->unfit_until;
    if (!has_other)
        return false;
    log_line(LOG_ERROR, "The work of %s fits no card (%s), so it is left out for %s",
             current->status.name, reason, format_duration(UNFIT_SECONDS).text);
    current->unfit_until = now + UNFIT_SECONDS;
    member_stand_by(current);
    review_soon(roster);
    return true;
}

/* The new pool has the current one's algorithm and, unless the URL holds one, its login. */
static bool make_member(struct roster *roster, const char *url, struct member *member) {
    const struct upstream *model = &roster->members[roster->current].upstream;
    struct url login;
    url_parse(&login, url);
    const bool keeps_login =
        !login.user && (model->endpoint.kind == ENDPOINT_POOL || is_node_url(url));
    const bool has_wallet = !roster->members[roster->current].is_from_api &&
                            roster->options.pools[roster->current].user_is_common;
    const struct pool_options pool = {
        .url = (char *)url,
        .user = keeps_login || (!login.user && has_wallet) ? model->endpoint.user : login.user,
        .cookie_file = login.user ? NULL : (char *)model->endpoint.cookie_file,
        .coinbase_address = (char *)model->address,
        .scan_time = model->options.scan_time,
        .timeout = model->options.timeout,
        .connect_timeout = model->endpoint.connect_seconds,
        .max_diff = roster->options.max_diff,
        .max_rate = roster->options.max_rate};
    struct problem problem;
    const bool made = member_init(member, &roster->options, &pool, model->algo, &problem);
    member->is_from_api = true;
    member->upstream.endpoint.password_is_inherited = keeps_login;
    endpoint_set_password(&member->upstream.endpoint,
                          keeps_login ? model->endpoint.password : login.password);
    url_free(&login);
    if (made)
        return true;
    log_line(LOG_WARNING, "seturl: %s", problem.text);
    member_free(member);
    return false;
}

/* It is added at the end, or replaces the one that was added before. */
static bool set_url(struct source *source, const char *url) {
    struct roster *roster = (struct roster *)source;
    struct member member;
    if (!make_member(roster, url, &member))
        return false;
    const bool replaces =
        roster->members[roster->count - 1].is_from_api || roster->count == MAX_POOLS;
    const unsigned index = replaces ? roster->count - 1 : roster->count++;
    if (replaces) {
        member_close(&roster->members[index]);
        outbox_remove_node(roster->members[index].recipient);
        member_free(&roster->members[index]);
    }
    roster->members[index] = member;
    enrol(roster, &roster->members[index]);
    if (index == roster->current)
        roster_begin_turn(roster);
    return switch_pool(source, (int)index);
}

static void close_source(struct source *source) {
    struct roster *roster = (struct roster *)source;
    for (unsigned i = 0; i < roster->count; i++) {
        member_close(&roster->members[i]);
        outbox_remove_node(roster->members[i].recipient);
    }
    outbox_close(roster->outbox);
    handle_free(roster->timer);
}

static bool add_member(struct roster *roster, const struct pool_options *pool,
                       const struct algo *algo, struct problem *problem) {
    const unsigned index = roster->count++;
    if (!pool->disabled && pool->algo && strcmp(pool->algo, roster->options.algo) != 0) {
        if (!catalog_find(pool->algo, &roster->algos[index], problem))
            return false;
        algo = &roster->algos[index];
    }
    return member_init(&roster->members[index], &roster->options, pool, algo, problem);
}

/* A lone pool's limits end the run, which is the supervisor's affair. */
static void share_out_limits(struct roster *roster) {
    struct member *first = &roster->members[roster->current];
    const bool alone = roster_count_enabled(roster) == 1;
    roster->options.time_limit = alone ? first->time_limit : 0;
    roster->options.shares_limit = alone ? first->shares_limit : 0;
    if (alone)
        first->time_limit = first->shares_limit = 0;
}

/* With `only`, the pool of that index, the others are there just for what they pass on to it. */
static struct roster *assemble(const struct options *options, const struct algo *algo,
                               const unsigned *only, struct problem *problem) {
    struct roster *roster = allocated(calloc(1, sizeof *roster));
    roster->source = (struct source){.start = start,
                                     .submit = submit,
                                     .close = close_source,
                                     .is_share = is_share,
                                     .searched = searched,
                                     .exhausted = exhausted,
                                     .missed = missed,
                                     .awaits_verdict = awaits_verdict,
                                     .congested = congested,
                                     .report = report,
                                     .switch_pool = switch_pool,
                                     .set_url = set_url,
                                     .leave_pool = leave_pool};
    roster->options = *options;
    bool usable = true;
    for (unsigned i = 0; usable && i < options->pool_count; i++)
        usable = add_member(roster, &options->pools[i], algo, problem);
    if (!usable) {
        roster_free(&roster->source);
        return NULL;
    }
    for (unsigned i = 0; only && i < roster->count; i++)
        roster->members[i].disabled = i != *only;
    roster->home = roster->first_spare = roster->current =
        roster_next_enabled(roster, roster->count - 1);
    share_out_limits(roster);
    return roster;
}

struct source *roster_new(const struct options *options, const struct algo *algo,
                          struct problem *problem) {
    struct roster *roster = assemble(options, algo, NULL, problem);
    if (!roster)
        return NULL;
    enum endpoint_kind kinds[MAX_POOLS];
    roster_list_kinds(roster, kinds);
    if (passwords_are_in_place(options, kinds, problem) &&
        flags_suit_members(options, roster->members, problem))
        return &roster->source;
    roster_free(&roster->source);
    return NULL;
}

struct source *roster_new_trial(const struct options *options, const struct algo *algo,
                                unsigned index, double longest_wait, struct problem *problem) {
    struct roster *roster = assemble(options, algo, &index, problem);
    if (!roster)
        return NULL;
    roster->longest_wait = longest_wait;
    return &roster->source;
}

void roster_free(struct source *source) {
    struct roster *roster = (struct roster *)source;
    for (unsigned i = 0; i < roster->count; i++)
        member_free(&roster->members[i]);
    free(roster);
}

const struct options *roster_run_options(const struct source *source) {
    return &((const struct roster *)source)->options;
}

const struct member *roster_member(const struct source *source, unsigned index) {
    return &((const struct roster *)source)->members[index];
}
