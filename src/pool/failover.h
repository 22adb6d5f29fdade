/* The roster's state, and the rules that choose its current pool. Only src/pools/ includes this. */
#ifndef NADIR_POOL_FAILOVER_H
#define NADIR_POOL_FAILOVER_H

#include "src/pool/pool.h"

struct roster {
    struct source source;
    struct options options;
    struct sink *sink;
    uv_timer_t *timer;
    struct outbox *outbox;

    struct algo algos[MAX_POOLS];
    struct member members[MAX_POOLS];
    double needed_at[MAX_POOLS];
    unsigned count;
    double asking_since; /* whether a URL without a scheme is a node's, for a password's sake */
    uint64_t sources_opened;
    double longest_wait; /* without work, before a trial ends; 0 for any other run */

    /* The order of preference is `home`, and then the others in a ring from `first_spare`. */
    unsigned home, first_spare;
    unsigned current;
    double reviewed_at;
    double turn_began;      /* with the current pool's first finished batch; 0 before */
    uint64_t turn_verdicts; /* those that it had before its turn */
};

unsigned roster_count_enabled(const struct roster *roster);
unsigned roster_next_enabled(const struct roster *roster, unsigned index);
/* The pool that a job came from; for NULL, the current one. */
struct member *roster_owner_of(struct roster *roster, const struct job *job);

/* Starts the current pool's time and shares limits afresh. */
void roster_begin_turn(struct roster *roster);
/* What each of the options' pools is now known to be. */
void roster_list_kinds(const struct roster *roster, enum endpoint_kind kinds[MAX_POOLS]);
/* Gives a node its password, and has the outbox send it its blocks from now on. */
void roster_enrol_node(struct roster *roster, unsigned index);
void roster_keep_open(struct roster *roster, unsigned index, double now);
/* Opens, closes and switches pools as is due. The timer's data is the roster. */
void roster_review(uv_timer_t *timer);

#endif
