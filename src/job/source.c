#include "src/job/source.h"

#include <inttypes.h>
#include <string.h>

#include "src/base/log.h"
#include "src/job/target.h"

struct share_summary summarize_share(const struct job *job, const struct share *share) {
    uint8_t block_target[NADIR_HASH_BYTES];
    return (struct share_summary){
        .difficulty = job_difficulty(job, share->digest.hash) * job->difficulty_factor,
        .solves_block = job_block_target(job, block_target) &&
                        target_compare(share->digest.hash, block_target) <= 0,
        .target_difficulty = job_difficulty(job, job->target) * job->difficulty_factor,
        .factor = job->difficulty_factor,
        .work = 1 / target_chance(job->target),
    };
}

static void announce_block(const struct algo *algo, const struct job *job) {
    uint8_t target[NADIR_HASH_BYTES];
    const char *name = algo->module.name;
    char difficulty[128] = "";
    if (job_block_target(job, target))
        snprintf(difficulty, sizeof difficulty, ", diff %.3f", job_difficulty(job, target));
    if (job->height_is_epoch_start)
        log_line(LOG_INFO, "%s epoch from block %" PRIu64 "%s", name, job->height, difficulty);
    else if (job->height > 0)
        log_line(LOG_INFO, "%s block %" PRIu64 "%s", name, job->height, difficulty);
    else
        log_line(LOG_INFO, "%s new block%s", name, difficulty);
}

struct chain_tip chain_tip_of(const struct job *job) {
    struct chain_tip tip = {.known = true};
    if (job->layout)
        memcpy(tip.previous_block, job->header + job->layout->previous, NADIR_HASH_BYTES);
    else
        tip.height = job->height;
    return tip;
}

bool is_same_tip(struct chain_tip a, struct chain_tip b) {
    return a.known && b.known && a.height == b.height &&
           memcmp(a.previous_block, b.previous_block, NADIR_HASH_BYTES) == 0;
}

bool follow_chain(struct chain_tip *tip, const struct algo *algo, const struct job *job) {
    if (is_same_tip(*tip, chain_tip_of(job)))
        return false;
    *tip = chain_tip_of(job);
    announce_block(algo, job);
    return true;
}
