/* eth_getWork. The node builds the block, and pays the address that it was started with. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "src/job/target.h"
#include "src/protocol/core/node_protocol.h"
#include "src/protocol/parts/dag_job.h"
#include "src/protocol/parts/eth_work.h"

enum { NO_WORK_YET = -32000 };
/* Work this much easier than the chain's blocks is a pool's, as on open-ethereum-pool's HTTP port.
 */
#define LEAST_SHARES_PER_BLOCK 16.0

static struct job *read_job(const struct solo_setting *setting, json_t *work,
                            struct work_fault *fault) {
    struct job *job = eth_work_read_job(setting->algo, work, setting->random, &fault->problem);
    if (!job)
        return NULL;
    if (setting->block_work * target_chance(job->target) >= LEAST_SHARES_PER_BLOCK)
        target_from_chance(1 / setting->block_work, job->block_target);
    else
        job_set_block_target(job, job->target);
    return job;
}

static json_t *write_block(const struct algo *algo, const struct job *job,
                           const struct share *share) {
    (void)algo;
    return eth_work_write_share(job, share);
}

/* The node says false to the second copy of a block that it took. */
static enum verdict judge(const struct rpc_reply *reply, bool is_repeat) {
    if (json_is_true(reply->result))
        return VERDICT_ACCEPTED;
    if (reply->result ? json_is_null(reply->result) : !error_is_verdict(reply))
        return VERDICT_NONE;
    return is_repeat ? VERDICT_LIKELY_REJECTED : VERDICT_REJECTED;
}

static struct rpc_request ask_for_block(json_t *number) {
    return (struct rpc_request){"eth_getBlockByNumber", json_pack("[o, b]", number, false)};
}

static struct rpc_request inquire(struct inquiry *inquiry, const json_t *block) {
    if (inquiry->step == 0)
        return ask_for_block(inquiry->height ? json_sprintf("0x%" PRIx64, inquiry->height)
                                             : json_string("latest"));
    const char *theirs = digits_of(json_object_get(block, "nonce"));
    const char *ours = digits_of(json_array_get(inquiry->submitted, 0));
    inquiry->accepted = theirs && ours && strcasecmp(theirs, ours) == 0;
    return (struct rpc_request){0};
}

static struct rpc_request survey(void) { return ask_for_block(json_string("latest")); }

static bool read_survey(struct solo_setting *setting, const json_t *block,
                        struct problem *problem) {
    (void)problem;
    const char *difficulty = json_string_value(json_object_get(block, "difficulty"));
    setting->block_work = difficulty ? strtod(difficulty, NULL) : 0; /* which reads 0x too */
    return true;
}

static const char *explain_absence(const struct options *options) {
    (void)options;
    return "The node has no eth_getWork; check -a, and that the node serves the eth API and mines";
}

const struct solo_mode ethereum_mode = {
    .work_method = "eth_getWork",
    .submit_method = "eth_submitWork",
    .payee = "the node's etherbase, or on a pool to the wallet in the URL",
    .access_setting = "--http.vhosts",
    .read_job = read_job,
    .write_block = write_block,
    .judge = judge,
    .explain_absence = explain_absence,
    .survey = survey,
    .read_survey = read_survey,
    .inquire = inquire,
    .rpc_version = "2.0",
    .no_work_code = NO_WORK_YET,
    .polls_often = true,
    .may_be_pool = true,
};
