/* One pool or node of the roster. It stands between its source and the supervisor: verdicts always
 * pass, and jobs only while it is the current one. */
#ifndef NADIR_POOL_POOL_H
#define NADIR_POOL_POOL_H

#include "src/pool/diagnosis.h"
#include "src/pool/outbox.h"

struct member {
    struct sink sink; /* first, so that a sink is also its member */
    struct upstream upstream;
    struct pool_status status; /* what member_report does not work out */
    int64_t time_limit, shares_limit;
    struct diagnosis diagnosis;

    /* Set by the roster. `on_change` comes from within a source, which it must not close. */
    struct sink *supervisor;
    void (*on_change)(void *owner);
    void *owner;
    struct recipient *recipient; /* of a node's blocks; NULL for a pool */
    bool current;

    struct source *source; /* NULL while it stands by */
    enum endpoint_kind source_kind;
    uint64_t source_serial;
    struct job *job; /* a copy of the newest; NULL without work */
    bool fed;        /* the supervisor has that job */
    bool paused, disabled, diagnosed;
    bool is_from_api, told_of_password;
    double unfit_until;  /* its work fits no device, so it is passed over until then */
    double told_seconds; /* that a share would take, when that was last logged */
    enum status ending;  /* not STATUS_OK once its source has given up for good */
    double last_acceptance, share_work;
};

/* Call member_free in either case. `algo` must outlive the run. */
bool member_init(struct member *member, const struct options *options,
                 const struct pool_options *pool, const struct algo *algo, struct problem *problem);
void member_free(struct member *member);

/* `serial` marks the jobs of this source, and is never used again. */
void member_open(struct member *member, uv_loop_t *loop, uint64_t serial);
void member_close(struct member *member);
/* Closes it, and forgets that it was down. */
void member_stand_by(struct member *member);

/* Logs the reason, and ends its part in the run. */
void member_refuse(struct member *member, const char *reason);
/* Logs how long a share takes at that rate, at first and when that changes much. */
void member_tell_share_time(struct member *member, double rate);

/* Applies --max-diff and --max-rate, and gives the supervisor work or takes it away, as is due. */
void member_refresh(struct member *member);
bool member_has_work(const struct member *member);
bool member_awaits_verdict(const struct member *member);
bool member_is_share(const struct member *member, const struct job *job, const struct share *share);
void member_submit(struct member *member, const struct job *job, const struct share *share);
void member_report(const struct member *member, struct pool_status *status);

#endif
