/* Counts what becomes of the shares of the protocol under test. */
#ifndef NADIR_TESTS_FUZZ_TALLY_H
#define NADIR_TESTS_FUZZ_TALLY_H

#include <stdlib.h>
#include <string.h>

#include "src/job/share_stats.h"
#include "src/module/catalog.h"

static struct tally {
    struct job *job; /* the newest */
    struct share_table shares;
} tally;

static void tally_verdict(struct share_summary share, const char *rejection) {
    if (tally.shares.of_pool->in_flight == 0)
        abort();
    count_verdict(tally.shares.of_pool, share, !rejection);
}

/* Every share must have ended in exactly one way. */
static void tally_end(void) {
    job_release(tally.job);
    if (share_table_total(&tally.shares).in_flight != 0)
        abort();
    tally = (struct tally){0};
}

/* A share of the newest job, at its last roll, whose header is built as a worker's would be. */
static struct nonce_result find_share(void) {
    const struct job *job = tally.job;
    const struct nonce_result share = {
        .roll = {job_last_extranonce(job), job->last_time, job->version_mask},
        .nonce = job->nonces.first + job->nonces.count - 1};
    uint8_t header[NADIR_MAX_HEADER_BYTES];
    job_write_header(job, share.roll, header);
    count_found(tally.shares.of_pool);
    return share;
}

/* Loads each of the algorithms once. */
static const struct algo *algo_at(const char *const *names, unsigned index) {
    static struct algo algos[16];
    struct problem problem;
    if (!algos[index].module.name && !catalog_find(names[index], &algos[index], &problem))
        abort();
    return &algos[index];
}

#endif
