#include "src/pool/failover.h"

#include <inttypes.h>

#include "compat/clock.h"
#include "src/pool/flag_check.h"
#include "src/pool/passwords.h"

/* A pool that is left stays connected for the shares of the last batches. */
#define FAREWELL_SECONDS 1.0
#define LONGEST_ASKING_SECONDS 4.0
/* The rate of the first batches says little. */
#define SETTLED_RATE_SECONDS 2.0

static uint64_t verdicts_of(const struct member *member) {
    return member->status.shares.accepted + member->status.shares.rejected;
}

unsigned roster_count_enabled(const struct roster *roster) {
    unsigned enabled = 0;
    for (unsigned i = 0; i < roster->count; i++)
        enabled += !roster->members[i].disabled;
    return enabled;
}

unsigned roster_next_enabled(const struct roster *roster, unsigned index) {
    do
        index = (index + 1) % roster->count;
    while (roster->members[index].disabled);
    return index;
}

void roster_begin_turn(struct roster *roster) {
    roster->turn_began = 0;
    roster->turn_verdicts = verdicts_of(&roster->members[roster->current]);
}

static void make_current(struct roster *roster, unsigned index) {
    if (index == roster->current)
        return;
    struct member *left = &roster->members[roster->current];
    struct member *member = &roster->members[index];
    log_line(LOG_NOTICE, "Switch to pool %u: %s", index, member->status.name);
    left->current = false;
    member_refresh(left);
    roster->current = index;
    roster_begin_turn(roster);
    member->current = true;
    member_refresh(member);
}

void roster_list_kinds(const struct roster *roster, enum endpoint_kind kinds[MAX_POOLS]) {
    for (unsigned i = 0; i < roster->options.pool_count; i++) {
        const struct member *member = &roster->members[i];
        kinds[i] = member->is_from_api ? ENDPOINT_UNKNOWN : member->upstream.endpoint.kind;
    }
}

static struct password_choice give_password(struct roster *roster, unsigned index) {
    if (roster->members[index].is_from_api)
        return (struct password_choice){.withheld_for = -1};
    enum endpoint_kind kinds[MAX_POOLS];
    roster_list_kinds(roster, kinds);
    const struct password_choice choice = choose_password(&roster->options, kinds, index);
    endpoint_set_password(&roster->members[index].upstream.endpoint, choice.password);
    const struct pool_options *pool = &roster->options.pools[index];
    roster->members[index].upstream.endpoint.password_is_inherited =
        index > 0 && (!pool->password || pool->password_is_common);
    return choice;
}

void roster_enrol_node(struct roster *roster, unsigned index) {
    struct member *member = &roster->members[index];
    if (member->recipient)
        return;
    give_password(roster, index);
    member->recipient = outbox_add_node(roster->outbox, &member->upstream, &member->sink);
}

/* False while it is worth waiting to hear whether the entry that shares the password is a node. */
static bool settle_pools_password(struct roster *roster, unsigned index, double now) {
    struct member *member = &roster->members[index];
    const struct password_choice choice = give_password(roster, index);
    if (choice.withheld_for < 0)
        return true;
    const struct upstream *other = &roster->members[choice.withheld_for].upstream;
    const bool is_unknown = other->endpoint.kind == ENDPOINT_UNKNOWN;
    if (is_unknown && other->misses == 0 && !roster->options.pools[choice.withheld_for].disabled) {
        if (roster->asking_since == 0)
            roster->asking_since = now;
        if (now - roster->asking_since < LONGEST_ASKING_SECONDS) {
            roster_keep_open(roster, (unsigned)choice.withheld_for, now);
            return false;
        }
    }
    if (!member->told_of_password && !choice.password)
        log_line(LOG_NOTICE, "%s gets no password, as the one given %s. Give the pool its own -p%s",
                 member->status.name,
                 is_unknown ? "is also for a URL that may be a node's" : "is a node's",
                 is_unknown ? ", or that URL its scheme" : "");
    member->told_of_password = true;
    return true;
}

static bool prepare_to_open(struct roster *roster, unsigned index, double now) {
    struct member *member = &roster->members[index];
    struct problem problem;
    if (member->upstream.endpoint.kind == ENDPOINT_NODE)
        roster_enrol_node(roster, index);
    if (member->upstream.endpoint.kind != ENDPOINT_POOL)
        return true;
    if (member->source_kind == ENDPOINT_UNKNOWN && !member->is_from_api &&
        !node_flags_are_used(&roster->options, roster->members, &problem)) {
        member_refuse(member, problem.text);
        return false;
    }
    return settle_pools_password(roster, index, now);
}

void roster_keep_open(struct roster *roster, unsigned index, double now) {
    struct member *member = &roster->members[index];
    roster->needed_at[index] = now;
    member->upstream.has_spares |=
        roster_count_enabled(roster) > 1; /* also once they are left out */
    if (member->source && member->source_kind != member->upstream.endpoint.kind)
        member_close(member);
    if (!member->source && prepare_to_open(roster, index, now))
        member_open(member, roster->timer->loop,
                    ++roster->sources_opened * MAX_POOLS + index); /* see roster_owner_of */
}

struct member *roster_owner_of(struct roster *roster, const struct job *job) {
    return &roster->members[job ? job->source_serial % MAX_POOLS : roster->current];
}

/* The first in the order that has work, or has not yet failed to get any; -1 if there is none. All
 * those before it are kept open, to be returned to. */
static int find_best(struct roster *roster, double now) {
    for (unsigned place = 0; place <= roster->count; place++) {
        const unsigned index =
            place == 0 ? roster->home : (roster->first_spare + place - 1) % roster->count;
        struct member *member = &roster->members[index];
        if (member->disabled || now < member->unfit_until)
            continue;
        roster_keep_open(roster, index, now);
        member_refresh(member);
        if (!member->paused && !member->upstream.down)
            return (int)index;
    }
    return -1;
}

/* With nothing else to mine on, a pool need not sit out the long pause of one that relapsed. */
static void cut_holds_short(struct roster *roster, double now) {
    for (unsigned i = 0; i < roster->count; i++) {
        struct member *member = &roster->members[i];
        const double usual = upstream_back_off(&member->upstream);
        if (member->upstream.down && member->upstream.pause > usual &&
            now - member->upstream.failed_at >= usual && !member_awaits_verdict(member))
            member_close(member);
    }
}

static bool has_shares_to_come(struct roster *roster, unsigned index, double now) {
    const double unneeded = now - roster->needed_at[index];
    return unneeded <= FAREWELL_SECONDS ||
           (unneeded <= (double)roster->options.hang_timeout &&
            roster->sink->expects_shares(roster->sink, roster->members[index].source_serial));
}

static void close_unneeded(struct roster *roster, double now) {
    for (unsigned i = 0; i < roster->count; i++) {
        struct member *member = &roster->members[i];
        member->upstream.is_stood_in_for = !member->current && roster->members[roster->current].fed;
        if (!has_shares_to_come(roster, i, now) && !member_awaits_verdict(member))
            member_stand_by(member);
    }
}

static bool has_limits(const struct member *member) {
    return member->time_limit > 0 || member->shares_limit > 0;
}

/* The end of a spare's turn does not cost a first pool without limits its place. */
static void rotate_when_due(struct roster *roster, double now) {
    const struct member *member = &roster->members[roster->current];
    const int64_t verdicts = (int64_t)(verdicts_of(member) - roster->turn_verdicts);
    if (member->time_limit > 0 && roster->turn_began > 0 &&
        now - roster->turn_began >= (double)member->time_limit)
        log_line(LOG_INFO, "Pool mining timeout of %" PRId64 "s reached, rotate...",
                 member->time_limit);
    else if (member->shares_limit > 0 && verdicts >= member->shares_limit)
        log_line(LOG_INFO, "Pool shares limit of %" PRId64 " reached, rotate...",
                 member->shares_limit);
    else
        return;
    roster->first_spare = roster_next_enabled(roster, roster->current);
    if (has_limits(&roster->members[roster->home]))
        roster->home = roster->first_spare;
    roster_begin_turn(roster);
}

/* A spare that turns out to be unusable must not end a run that has others. False if it ends. */
static bool drop_the_unusable(struct roster *roster) {
    for (struct member *member = roster->members; member < roster->members + roster->count;
         member++) {
        if (member->ending == STATUS_OK || member->disabled)
            continue;
        if (roster_count_enabled(roster) == 1) {
            roster->sink->stop(roster->sink, member->ending);
            return false;
        }
        log_line(LOG_ERROR, "%s is left out for the rest of the run", member->status.name);
        member->disabled = true;
    }
    return true;
}

static void end_trial_when_overdue(const struct roster *roster, struct member *member) {
    struct problem *failure = &member->upstream.last_failure;
    if (roster->longest_wait == 0 || member->status.wait_seconds < roster->longest_wait)
        return;
    if (!*failure->text)
        fail(failure, "no work came within %.0f seconds", roster->longest_wait);
    member->ending = STATUS_RETRIES_USED_UP;
}

static void tell_share_time(struct roster *roster, double now) {
    struct member *current = &roster->members[roster->current];
    const double rate = roster->sink->hashrate(roster->sink);
    if (current->fed && rate > 0 && roster->longest_wait == 0 && roster->turn_began > 0 &&
        now - roster->turn_began >= SETTLED_RATE_SECONDS)
        member_tell_share_time(current, rate);
}

void roster_review(uv_timer_t *timer) {
    struct roster *roster = timer->data;
    struct member *current = &roster->members[roster->current];
    const double now = seconds_now();
    *(current->fed ? &current->status.mining_seconds : &current->status.wait_seconds) +=
        now - roster->reviewed_at;
    roster->reviewed_at = now;
    end_trial_when_overdue(roster, current);
    if (!drop_the_unusable(roster))
        return;
    rotate_when_due(roster, now);

    const int best = find_best(roster, now);
    member_refresh(current);
    if (best >= 0 && (member_has_work(&roster->members[best]) || !member_has_work(current)))
        make_current(roster, (unsigned)best);
    else if (member_has_work(current)) /* until the better one has work too */
        roster->needed_at[roster->current] = now;
    else
        cut_holds_short(roster, now);
    close_unneeded(roster, now);
    tell_share_time(roster, now);
}
