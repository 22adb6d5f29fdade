/* Mining: on a pool, on a node, or on built-in work. */
#include <inttypes.h>
#include <stdlib.h>

#include "src/base/log.h"
#include "src/cli/commands/builtin_work.h"
#include "src/cli/commands/commands.h"
#include "src/cli/options/process.h"
#include "src/pool/pool_list.h"
#include "src/supervisor/supervisor.h"

static enum status mine(const struct options *options, const struct algo *algo,
                        struct source *source, struct plan *plan) {
    if (!detach_if_asked(options))
        return STATUS_CANNOT_START;
    struct scoreboard board = {.plan = plan};
    const enum status status = supervise(options, algo, source, &board);
    const struct share_counts *shares = &board.shares;
    if (status == STATUS_OK || shares->found > 0)
        log_line(LOG_INFO,
                 "Shares: %" PRIu64 " accepted, %" PRIu64 " rejected, %" PRIu64 " stale, %" PRIu64
                 " unanswered, %" PRIu64 " lost, of %" PRIu64 " found",
                 shares->accepted, shares->rejected, shares->stale, shares->unanswered,
                 shares->lost, shares->found);
    return status;
}

/* Better to fail now than at the failover. */
static bool suits_every_pool(const struct plan *plan, const struct source *roster, unsigned pools) {
    for (unsigned i = 0; i < pools; i++)
        if (!plan_suits(plan, roster_member(roster, i)->upstream.algo))
            return false;
    return true;
}

enum status command_mine(const struct options *options, const struct algo *algo) {
    struct problem problem = {"give a pool or a node with -o, or try --demo or --benchmark"};
    struct source *roster = options->pool_count > 0 ? roster_new(options, algo, &problem) : NULL;
    if (!roster) {
        refuse("%s", problem.text);
        return STATUS_BAD_INPUT;
    }
    struct plan plan;
    enum status status = plan_devices(&plan, options, algo);
    if (status == STATUS_OK && !suits_every_pool(&plan, roster, options->pool_count))
        status = STATUS_BAD_INPUT;
    if (status == STATUS_OK)
        status = mine(roster_run_options(roster), algo, roster, &plan);
    roster_free(roster);
    return status;
}

enum status command_demo(const struct options *options, const struct algo *algo) {
    log_line(LOG_NOTICE, "Mining built-in work, which earns nothing; -o URL names a pool");
    struct source *source = builtin_source_new(algo, options, true);
    struct plan plan;
    enum status status = plan_devices(&plan, options, algo);
    if (status == STATUS_OK)
        status = mine(options, algo, source, &plan);
    free(source);
    return status;
}
