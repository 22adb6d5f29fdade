/* Where jobs come from and shares go: a pool, a node, built-in work or a scan. */
#ifndef NADIR_JOB_SOURCE_H
#define NADIR_JOB_SOURCE_H

#include <uv.h>

#include "src/base/status.h"
#include "src/job/job.h"
#include "src/job/share_stats.h"

struct finished_batch {
    uint64_t hashes;
    double seconds;
    bool has_minimum; /* false if the device's minimum did not validate */
    uint64_t min_nonce;
    uint8_t min_hash[NADIR_HASH_BYTES];
};

/* The supervisor, as a source sees it. */
struct sink {
    /* Takes the job. With `clean`, shares of all earlier jobs are stale. */
    void (*job)(struct sink *sink, struct job *job, bool clean);
    /* Gives the job in hand the targets of this copy of it. */
    void (*retarget)(struct sink *sink, const struct job *job);
    /* No job is valid any more. */
    void (*idle)(struct sink *sink);
    /* `rejection` is NULL for an accepted share, and may be empty. */
    void (*verdict)(struct sink *sink, struct share_summary share, const char *rejection);
    void (*stop)(struct sink *sink, enum status status);
    double (*hashrate)(struct sink *sink);
    /* Whether a batch of a job with that `source_serial` may still be running. */
    bool (*expects_shares)(struct sink *sink, uint64_t source_serial);
    /* Hashing must stop, but the jobs may still be valid: shares of theirs are still submitted. */
    void (*suspend)(struct sink *sink);
    /* Every submitted share ends here or in a verdict, at the latest when the source closes. */
    void (*write_off)(struct sink *sink, enum write_off kind, uint64_t shares);
    /* The jobs that follow are for this algorithm, which must outlive the run. */
    void (*use_algo)(struct sink *sink, const struct algo *algo);
};

struct source {
    void (*start)(struct source *source, uv_loop_t *loop, struct sink *sink);
    /* The share has been rehashed, and meets the target of a job that is valid or suspended, or
     * with --submit-stale has ended. */
    void (*submit)(struct source *source, const struct job *job, const struct share *share);
    /* Closes what `start` opened. The loop runs once more before the source is freed. */
    void (*close)(struct source *source);

    /* The rest may be NULL or false. */
    /* Whether a hit is to be submitted, in place of meets_target. */
    bool (*is_share)(struct source *source, const struct job *job, const struct share *share);
    void (*searched)(struct source *source, const struct finished_batch *batch);
    void (*exhausted)(struct source *source); /* every nonce of the job is handed out */
    /* A share was counted as stale, and is not submitted. The job is NULL if long gone. */
    void (*missed)(struct source *source, const struct job *job);
    bool (*awaits_verdict)(struct source *source);
    bool (*congested)(struct source *source); /* hold shares back for now */
    bool needs_every_result;                  /* a lost worker or a wrong result ends the run */

    /* Fills up to `capacity` statuses, and returns how many. `current` gets the one in use. */
    unsigned (*report)(struct source *source, struct pool_status *pools, unsigned capacity,
                       unsigned *current);
    /* These two are false if there is no such pool. An index of -1 means the next. */
    bool (*switch_pool)(struct source *source, int index);
    bool (*set_url)(struct source *source, const char *url);
    /* No device can mine the current pool's work. False if there is no other pool to go to. */
    bool (*leave_pool)(struct source *source, const char *reason);
};

struct share_summary summarize_share(const struct job *job, const struct share *share);

/* The block that the last job built on. Zero is none. */
struct chain_tip {
    bool known;
    uint8_t previous_block[NADIR_HASH_BYTES];
    uint64_t height; /* stands in where the header does not show the previous block */
};

struct chain_tip chain_tip_of(const struct job *job);
bool is_same_tip(struct chain_tip a, struct chain_tip b);

/* True if the job begins a new block, which is then logged as "ALGO block H, diff D". */
bool follow_chain(struct chain_tip *tip, const struct algo *algo, const struct job *job);

#endif
