/* --check-pool: a short run on each pool, and what it showed, in plain words. */
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "src/cli/commands/commands.h"
#include "src/pool/pool_list.h"
#include "src/supervisor/supervisor.h"

enum { MINING_SECONDS = 10, ANSWER_SECONDS = 15, ENOUGH_VERDICTS = 20, LABEL_WIDTH = 13 };
/* Lets a source that times out give its own reason first. */
#define GRACE_SECONDS 2.0

/* Adds a finding to the object of --json, or without one prints it. */
PRINTF_LIKE(3) static void say(json_t *findings, const char *label, const char *format, ...) {
    char text[2 * sizeof(struct problem)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (findings)
        json_object_set_new(findings, label, json_of_text(text));
    else
        print_line("%s:%*s%s", label, LABEL_WIDTH - (int)strlen(label), "", text);
}

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }

/* One attempt on that pool alone, which ends by itself. */
static struct options trial_options(const struct options *options, unsigned index) {
    struct options trial = *options;
    struct pool_options *pool = &trial.pools[index];
    pool->time_limit = pool->time_limit > 0 ? pool->time_limit : MINING_SECONDS;
    pool->shares_limit = pool->shares_limit > 0 ? pool->shares_limit : ENOUGH_VERDICTS;
    pool->connect_timeout = lesser(pool->connect_timeout, ANSWER_SECONDS);
    pool->max_diff = pool->max_rate = 0;
    trial.algo = pool->algo;
    trial.retries = 0;
    trial.api_bind.port = trial.http_bind.port = 0; /* the rig may be mining meanwhile */
    return trial;
}

static void say_connection(json_t *findings, const struct upstream *upstream) {
    if (upstream->dialect) {
        say(findings, "Dialect", "%s%s%s", upstream->dialect,
            upstream->rolls_version ? ", with version rolling" : "",
            upstream->endpoint.tls ? ", over TLS" : "");
        say(findings, "Latency", "%.1f ms", 1000 * upstream->ping_seconds);
    }
    if (upstream->logged_in)
        say(findings, "Login", "accepted");
    else if (upstream->login_refused)
        say(findings, "Login", "refused; check -u and -p");
    else
        say(findings, "Login", "not reached");
}

/* True if nothing is amiss. A late share now and then is no fault. */
static bool say_shares(json_t *findings, const struct member *member) {
    const struct share_counts *shares = &member->status.shares;
    if (shares->found == 0) {
        say(findings, "Shares", "none in this time; a longer --time-limit would try some");
        return true;
    }
    if (shares->accepted + shares->rejected > 0) /* the run may end with others under way */
        say(findings, "Shares", "%" PRIu64 " accepted, %" PRIu64 " rejected", shares->accepted,
            shares->rejected);
    else
        say(findings, "Shares", "%" PRIu64 " found, and none judged", shares->found);
    /* Finding the pool's difficulty factor costs a few, and a step down is proved by a share. */
    const struct factor_search *search = &member->upstream.habits.factor;
    const uint64_t trials =
        search->rejected_probes + (shares->accepted > 0 ? search->steps_down : 0);
    const uint64_t rejected = shares->rejected > trials ? shares->rejected - trials : 0;
    if (rejected > 0) {
        struct problem cause;
        diagnosis_explain(&member->diagnosis, &member->upstream, &cause);
        say(findings, "Rejected as", "%s",
            *member->diagnosis.reason.text ? member->diagnosis.reason.text : "(no reason)");
        say(findings, "Likely cause", "%s", cause.text);
    } else if (shares->accepted == 0 && shares->unanswered > 0) {
        say(findings, "Likely cause", "the pool gives work, but answers no share");
        return false;
    }
    return rejected <= shares->accepted / 4;
}

static bool say_findings(json_t *findings, const struct member *member, double rate) {
    const struct upstream *upstream = &member->upstream;
    const bool had_work = member->share_work > 0;
    say(findings, "Pool", "%s (%s)", upstream->endpoint.url, member->status.algo);
    say_connection(findings, upstream);
    if (had_work)
        say(findings, "Difficulty", "%g", member->status.difficulty);
    if (had_work && rate > 0)
        say(findings, "Next share", "about one every %s at this rig's %s",
            format_duration(member->share_work / rate).text, format_rate(rate).text);
    if (upstream->payee)
        say(findings, "Rewards", "go to %s", upstream->payee);
    const struct factor_search *search = &upstream->habits.factor;
    if (search->factor != upstream->algo->module.difficulty_factor)
        say(findings, "Factor", "%g by trial, where most pools have %g", search->factor,
            upstream->algo->module.difficulty_factor);
    const bool sound = had_work && say_shares(findings, member) && member->ending == STATUS_OK;
    if (member->ending != STATUS_OK)
        say(findings, "Failure", "%s", upstream->last_failure.text);
    say(findings, "Result", "the pool %s", sound ? "works" : "does not work as it is set up");
    return sound;
}

static bool report(const struct options *options, const struct member *member, double rate) {
    json_t *findings = options->json ? json_object() : NULL;
    const bool sound = say_findings(findings, member, rate);
    if (findings)
        print_json(json_pack(
            "{s:o, s:o, s:b, s:o}", "url", json_of_text(member->upstream.endpoint.url), "algo",
            json_of_text(member->status.algo), "works", sound, "findings", findings));
    return sound;
}

static enum status check(const struct options *trial, unsigned index, const struct algo *algo) {
    struct problem problem;
    const double longest_wait = (double)trial->pools[index].connect_timeout + GRACE_SECONDS;
    struct source *roster = roster_new_trial(trial, algo, index, longest_wait, &problem);
    if (!roster) {
        refuse("%s", problem.text);
        return STATUS_BAD_INPUT;
    }
    struct plan plan;
    struct scoreboard board = {.plan = &plan};
    enum status status = plan_devices(&plan, trial, algo);
    if (status == STATUS_OK)
        status = supervise(roster_run_options(roster), algo, roster, &board);
    const struct member *member = roster_member(roster, index);
    if (status == STATUS_OK || member->ending != STATUS_OK) {
        double rate = 0;
        for (unsigned i = 0; i < plan.count; i++)
            rate += meter_average_rate(&board.meters[i]);
        status = report(trial, member, rate) ? STATUS_OK : STATUS_CHECK_FAILED;
    }
    roster_free(roster);
    return status;
}

enum status command_check_pool(const struct options *options, const struct algo *algo) {
    struct problem problem = {"--check-pool needs a pool or a node, given with -o"};
    struct source *all = options->pool_count > 0 ? roster_new(options, algo, &problem) : NULL;
    if (!all) {
        refuse("%s", problem.text);
        return STATUS_BAD_INPUT;
    }
    enum status worst = STATUS_OK;
    for (unsigned i = 0; i < options->pool_count; i++) {
        if (options->pools[i].disabled)
            continue;
        const struct options trial = trial_options(options, i);
        const enum status status = check(&trial, i, roster_member(all, i)->upstream.algo);
        worst = status > worst ? status : worst;
    }
    roster_free(all);
    return worst;
}
