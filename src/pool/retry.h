/* When to try a pool or a node again, and when to give it up (-r and -R). It reads no clock: the
 * time is passed in. */
#ifndef NADIR_POOL_RETRY_H
#define NADIR_POOL_RETRY_H

#include "src/base/log.h"
#include "src/base/problem.h"
#include "src/pool/config.h"

/* Set `policy`, and zero the rest. */
struct retry {
    const struct retry_policy *policy;
    bool has_backups; /* using up -r then ends the pool's turn, and not the run */

    bool down; /* -r is used up, and further attempts are made quietly */
    struct problem last_failure;
    uint64_t disconnects;
    double working_since;    /* 0 without work */
    double failed_at, pause; /* of the last attempt */
    int64_t failures;        /* counted against -r */
    unsigned misses;         /* attempts in a row that brought no work */
    unsigned relapses;       /* times it went down without having worked for long in between */
};

void retry_note_work(struct retry *retry, double now);
void retry_note_acceptance(struct retry *retry, double now);

/* The level at which to log why an attempt has failed. */
enum log_level retry_log_level(const struct retry *retry);
/* Ends an attempt, logs what follows, and returns the seconds until the next one, or less than 0
 * if the run is to end. A `fruitless` attempt gave work, but its shares came to nothing. */
double retry_after_failure(struct retry *retry, const char *reason, bool fruitless, double now);
/* Counts a connection that is made again at once, since its shares came to nothing. */
void retry_note_second_login(struct retry *retry);
/* Counts a wait that never ends the run, but should not keep a backup from being used. */
void retry_note_delay(struct retry *retry, double now);

/* Whether the pool is sitting out the long pause of a relapse, and its usual pause is over. */
bool retry_is_held_back(const struct retry *retry, double now);
/* Ends any work and any pause, as the pool is no longer being tried. */
void retry_note_close(struct retry *retry);
/* Gives the pool all of -r again. */
void retry_forgive(struct retry *retry);

#endif
