/* A pool or a node as its source sees it: what to reach, when to try again, and what is known. */
#ifndef NADIR_POOL_UPSTREAM_H
#define NADIR_POOL_UPSTREAM_H

#include "src/algo/algo.h"
#include "src/base/log.h"
#include "src/pool/transport/endpoint.h"
#include "src/protocol/core/factor_search.h"

/* What a pool has shown of itself, which outlasts its connections. */
struct pool_habits {
    struct factor_search factor;
    bool greeting_is_chosen;
    size_t greeting; /* the one in use, which stays for as long as it works */
    unsigned refused_greetings;
    double refusals_since;
    bool chokes_on_extras, chokes_on_extranonce; /* it answers those requests with junk */
    uint64_t refusals;    /* of shares, since the last accepted one, on earlier connections */
    bool logged_in_again; /* and it has accepted no share since */
};

/* Set the first group, and zero the rest. */
struct upstream {
    const struct algo *algo;
    struct options options; /* the run's, with this pool's own timeout and scan time */
    struct endpoint endpoint;
    const char *address; /* that a node's blocks must pay, or NULL */
    bool has_spares;     /* using up -r then ends its turn, and not the run */

    bool is_stood_in_for; /* another is being mined on; kept by the roster */

    /* Kept by the source. */
    const char *dialect; /* NULL until the server has shown it */
    const char *payee;   /* who a node's blocks pay, in words; NULL until it is known */
    struct pool_habits habits;
    bool logged_in, login_refused, rolls_version;
    double ping_seconds, network_rate;
    struct problem last_failure;

    bool down; /* -r is used up, and further attempts are quiet probes */
    uint64_t disconnects;
    double working_since;    /* 0 without work */
    double failed_at, pause; /* of the last attempt */
    int64_t failures;        /* counted against -r */
    unsigned misses;         /* attempts in a row that brought no work */
    unsigned relapses;       /* times it went down without having worked for long in between */
};

void upstream_note_work(struct upstream *upstream);
void upstream_note_acceptance(struct upstream *upstream);

/* For the reason of a failure: LOG_ERROR, or for a probe LOG_DEBUG. */
enum log_level upstream_failure_level(const struct upstream *upstream);
/* Ends an attempt, logs what follows, and returns the seconds until the next one, or less than 0
 * if the run is to end. A `fruitless` attempt gave work, but its shares came to nothing. */
double upstream_retry(struct upstream *upstream, const char *reason, bool fruitless);
/* For a connection that is made again at once, since its shares came to nothing. */
void upstream_note_second_login(struct upstream *upstream);
/* For a wait that never ends the run, but should not keep a spare from being used. */
void upstream_note_delay(struct upstream *upstream);
/* The pause after an attempt that brought no work. */
double upstream_back_off(const struct upstream *upstream);

#endif
