/* Mining: on a pool, on a node, or on built-in work. */
#include <inttypes.h>
#include <stdlib.h>

#include "src/base/invariant.h"
#include "src/base/log.h"
#include "src/cli/commands/builtin_work.h"
#include "src/cli/commands/commands.h"
#include "src/cli/options/process.h"
#include "src/pool/pool_list.h"
#include "src/supervisor/supervisor.h"

static enum status mine(const struct options *options, const struct algo *algo,
                        struct source *source, struct device_plan *plan) {
    if (!detach_if_asked(options))
        return STATUS_CANNOT_START;
    struct run_totals totals;
    const enum status status =
        supervise(source, algo, plan, &options->supervisor, &options->monitors, &totals);
    const struct share_stats shares = share_table_total(&totals.shares);
    INVARIANT(shares.in_flight == 0);
    if (status == STATUS_OK || shares.found > 0)
        log_line(LOG_INFO,
                 "Shares: %" PRIu64 " accepted, %" PRIu64 " rejected, %" PRIu64 " stale, %" PRIu64
                 " unanswered, %" PRIu64 " lost, of %" PRIu64 " found",
                 shares.accepted, shares.rejected, shares.stale, shares.unanswered, shares.lost,
                 shares.found);
    return status;
}

/* Better to fail now than at the failover. */
static bool suits_every_pool(const struct device_plan *plan, const struct source *list,
                             unsigned pools) {
    for (unsigned i = 0; i < pools; i++)
        if (!plan_suits(plan, pool_list_at(list, i)->algo))
            return false;
    return true;
}

enum status command_mine(const struct options *options, const struct algo *algo) {
    struct problem problem = {"give a pool or a node with -o, or try --demo or --benchmark"};
    struct source *list = NULL;
    if (options->pool_list.count > 0)
        list = pool_list_new(&options->pool_list, algo, options->supervisor.worker.hang_timeout,
                             &problem);
    if (!list) {
        refuse("%s", problem.text);
        return STATUS_BAD_INPUT;
    }
    struct device_plan plan;
    enum status status = plan_devices(&plan, &options->devices, algo);
    if (status == STATUS_OK && !suits_every_pool(&plan, list, options->pool_list.count))
        status = STATUS_BAD_INPUT;
    if (status == STATUS_OK)
        status = mine(options, algo, list, &plan);
    pool_list_free(list);
    return status;
}

enum status command_demo(const struct options *options, const struct algo *algo) {
    log_line(LOG_NOTICE, "Mining built-in work, which earns nothing; -o URL names a pool");
    struct source *source = builtin_source_new(algo, true, height_given(options), options->limits);
    struct device_plan plan;
    enum status status = plan_devices(&plan, &options->devices, algo);
    if (status == STATUS_OK)
        status = mine(options, algo, source, &plan);
    free(source);
    return status;
}
