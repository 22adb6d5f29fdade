#include "src/job/chain_tip.h"

#include <inttypes.h>
#include <string.h>

#include "src/base/log.h"

struct chain_tip chain_tip_of(const struct job *job) {
    struct chain_tip tip = {.known = true, .height = job->knows_previous_block ? 0 : job->height};
    memcpy(tip.previous_block, job->previous_block, NADIR_HASH_BYTES);
    return tip;
}

bool is_same_tip(struct chain_tip a, struct chain_tip b) {
    return a.known && b.known && a.height == b.height &&
           memcmp(a.previous_block, b.previous_block, NADIR_HASH_BYTES) == 0;
}

bool follow_chain(struct chain_tip *tip, const struct job *job) {
    if (is_same_tip(*tip, chain_tip_of(job)))
        return false;
    *tip = chain_tip_of(job);
    const char *name = job->algo->module.name;
    char difficulty[128] = "";
    if (job_network_difficulty(job) > 0)
        snprintf(difficulty, sizeof difficulty, ", diff %.3f", job_network_difficulty(job));
    if (job->height_is_epoch_start)
        log_line(LOG_INFO, "%s epoch from block %" PRIu64 "%s", name, job->height, difficulty);
    else if (job->height > 0)
        log_line(LOG_INFO, "%s block %" PRIu64 "%s", name, job->height, difficulty);
    else
        log_line(LOG_INFO, "%s new block%s", name, difficulty);
    return true;
}
