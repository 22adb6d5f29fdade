/* A sink for the sources under test. It keeps the newest job, and counts what becomes of shares. */
#ifndef NADIR_TESTS_FUZZ_TALLY_H
#define NADIR_TESTS_FUZZ_TALLY_H

#include <stdlib.h>
#include <string.h>

#include "src/algo/catalog.h"
#include "src/job/source.h"

static struct tally {
    struct sink sink;
    struct job *job;
    struct share_counts shares;
    bool stopped;
} tally;

static void on_job(struct sink *sink, struct job *job, bool clean) {
    (void)sink, (void)clean;
    job_free(tally.job);
    tally.job = job;
}

static void on_no_job(struct sink *sink) { on_job(sink, NULL, true); }

static void on_retarget(struct sink *sink, const struct job *job) {
    (void)sink;
    job_retarget(tally.job, job);
}

static void on_verdict(struct sink *sink, struct share_summary share, const char *rejection) {
    (void)sink;
    if (tally.shares.in_flight == 0)
        abort();
    count_verdict(&tally.shares, share, !rejection);
}

static void on_write_off(struct sink *sink, enum write_off kind, uint64_t shares) {
    (void)sink;
    if (tally.shares.in_flight < shares)
        abort();
    count_write_off(&tally.shares, kind, shares);
}

static void on_stop(struct sink *sink, enum status status) {
    (void)sink, (void)status;
    tally.stopped = true;
}

static void tally_begin(void) {
    tally = (struct tally){.sink = {.job = on_job,
                                    .retarget = on_retarget,
                                    .idle = on_no_job,
                                    .suspend = on_no_job,
                                    .verdict = on_verdict,
                                    .write_off = on_write_off,
                                    .stop = on_stop}};
}

/* Every share must have ended in exactly one way. */
static void tally_end(void) {
    job_free(tally.job);
    if (tally.shares.in_flight != 0)
        abort();
}

/* A share of the job in hand, at its last roll, whose header is built as a worker's would be. */
static struct share find_share(const struct algo *algo) {
    const struct job *job = tally.job;
    const struct share share = {
        .roll = {job_last_extranonce(job), job->last_time, job->version_mask},
        .nonce = job->last_nonce};
    uint8_t header[NADIR_MAX_HEADER_BYTES];
    job_write_header(job, algo, share.roll, header);
    count_found(&tally.shares);
    return share;
}

enum family { BITCOIN, KAWPOW, ETHEREUM, FIRO, FAMILIES };

static const struct algo *algo_of(enum family family) {
    static const char *const names[FAMILIES] = {"sha256d", "kawpow", "etchash", "firopow"};
    static struct algo algos[FAMILIES];
    struct problem problem;
    if (!algos[family].module.name && !catalog_find(names[family], &algos[family], &problem))
        abort();
    return &algos[family];
}

#endif
