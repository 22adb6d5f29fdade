/* How the shares and the pools stand, as plain data for the log and for monitoring. */
#ifndef NADIR_JOB_SHARE_STATS_H
#define NADIR_JOB_SHARE_STATS_H

#include <stdbool.h>
#include <stdint.h>

/* found = accepted + rejected + stale + unanswered + lost + in_flight, and at exit none is in
 * flight. */
struct share_counts {
    uint64_t found, accepted, rejected;
    uint64_t stale;               /* its job had ended, so it was not sent */
    uint64_t unanswered;          /* sent, and no verdict came */
    uint64_t lost;                /* the link was down, and its job did not come back */
    uint64_t in_flight;           /* waits for its verdict, or for the link */
    uint64_t solved;              /* those of the accepted that were blocks */
    double accepted_work;         /* the hashes that the accepted shares cost on average */
    double accepted_work_squares; /* the sum of each one's squared, which is that sum's variance */
    double best_difficulty;
};

/* What a verdict tells of its share. Difficulties are in the pool's units. */
struct share_summary {
    double difficulty; /* of the hash */
    bool solves_block;
    double target_difficulty;
    double factor; /* the difficulty factor that both were worked out with */
    bool is_probe; /* it misses the target on purpose, to try a higher factor */
    double work;   /* the hashes that meeting the target costs on average */
};

/* The ways in which a share ends without a verdict. */
enum write_off { SHARE_STALE, SHARE_UNANSWERED, SHARE_LOST };

/* Each share is counted as found, and later by one of the other two. */
void count_found(struct share_counts *counts);
void count_verdict(struct share_counts *counts, struct share_summary share, bool accepted);
void count_write_off(struct share_counts *counts, enum write_off kind, uint64_t shares);

enum pool_state {
    POOL_STANDBY, /* not needed now */
    POOL_CONNECTING,
    POOL_MINING,
    POOL_PAUSED, /* by --max-diff or --max-rate */
    POOL_DOWN,   /* given up on, and probed while it is preferred to the one in use */
    POOL_DISABLED,
};

/* One word, in lower case. */
const char *pool_state_name(enum pool_state state);

/* A pool or a node. Texts are cut to fit, hold no password, and may hold any byte that a pool or
 * the user sent. Numbers that are not known are 0. */
struct pool_status {
    char name[128]; /* --pool-name, or HOST:PORT */
    char algo[64], url[256];
    char user[256]; /* empty for a node */
    enum pool_state state;
    struct share_counts shares;

    uint64_t height;
    char job[72];
    double difficulty; /* of a share, in the pool's units */
    double network_difficulty, network_rate;
    unsigned extranonce2_bytes;
    char extranonce2[65]; /* of the last share, in hex */

    double ping_seconds; /* of the last answer */
    uint64_t disconnects;
    double wait_seconds, mining_seconds; /* as the current pool: without work, and with it */
    double seconds_since_share;          /* since the last accepted one */
};

#endif
