/* Where jobs come from and shares go: a list of pools and nodes, built-in work, or a scan. */
#ifndef NADIR_JOB_SOURCE_H
#define NADIR_JOB_SOURCE_H

#include <uv.h>

#include "src/base/status.h"
#include "src/job/pool_status.h"

struct finished_batch {
    struct nonce_range nonces;
    double seconds;
    bool has_minimum; /* false if the device's minimum was wrong */
    struct nonce_result minimum;
};

enum job_state {
    JOB_LIVE,
    JOB_SUSPENDED, /* it is not to be hashed any more, but its last shares may still be good */
    JOB_ENDED,     /* its shares are stale */
};

/* The group of devices that mines for a source, as the source sees it. */
struct sink {
    /* Gives the job to hash from now on. With `clean`, all earlier jobs have ended. */
    void (*job)(struct sink *sink, struct job *job, bool clean);
    /* Tells that the newest job has new targets, or a new version mask. */
    void (*job_changed)(struct sink *sink);
    /* Stops the hashing, and puts every live job into that state. */
    void (*withdraw_jobs)(struct sink *sink, enum job_state state);
    /* Counts and logs it. `rejection` is NULL for an accepted share, and may be empty. */
    void (*verdict)(struct sink *sink, struct share_summary share, const char *rejection);
    void (*stop)(struct sink *sink, enum status status);
    double (*hashrate)(struct sink *sink);
    /* Whether a batch of a suspended job with that `link_serial` may still be running. */
    bool (*expects_shares)(struct sink *sink, uint64_t link_serial);

    /* A share that gets no verdict is written off here, at the latest when the source closes. */
    struct share_table *shares;
};

/* --time-limit and --shares-limit. A limit of 0 is none. */
struct mining_limits {
    int64_t seconds, shares;
};

struct source {
    void (*start)(struct source *source, uv_loop_t *loop, struct sink *sink);
    /* The share has been counted as found. Its job is live or suspended, or with --submit-stale
     * may have ended. */
    void (*submit)(struct source *source, const struct job *job, const struct nonce_result *share);

    /* The rest may be NULL or zero. */
    /* Closes what `start` opened. The loop runs once more before the source is freed. */
    void (*close)(struct source *source);
    /* Decides whether a hit is to be submitted, in place of meets_target. */
    bool (*is_share)(struct source *source, const struct job *job, const struct nonce_result *hit);
    void (*searched)(struct source *source, const struct finished_batch *batch);
    void (*exhausted)(struct source *source); /* every nonce of the job has been handed out */
    bool (*awaits_verdict)(struct source *source);
    bool (*congested)(struct source *source); /* shares are to be held back for now */

    struct mining_limits limits; /* at which the run ends */
    uint64_t nonce_count;        /* if its work is only that many nonces */
    bool forbids_restarts;       /* a worker's restart would spoil the result */
    bool needs_every_result;     /* a lost worker or a hardware error ends the run */

    /* Fills in each pool's status, and returns how many. `current` gets the one in use. */
    unsigned (*report)(struct source *source, struct pool_status pools[MAX_POOLS],
                       unsigned *current);
    /* These two return false if there is no such pool. An index of -1 means the next. */
    bool (*switch_pool)(struct source *source, int index);
    bool (*set_url)(struct source *source, const char *url);
    /* No device can mine the current pool's work. False if there is no other pool to go to. */
    bool (*leave_pool)(struct source *source, const char *reason);
};

#endif
