/* One connection's worth of any dialect: bytes and the time go in, bytes and events come out. */
#ifndef NADIR_PROTOCOL_CORE_STRATUM_SESSION_H
#define NADIR_PROTOCOL_CORE_STRATUM_SESSION_H

#include "src/job/source.h"
#include "src/pool/transport/endpoint.h"
#include "src/protocol/core/factor_search.h"
#include "src/protocol/parts/dag_job.h"

enum {
    STRATUM_MAX_LINE_BYTES = 4 << 20,
    STRATUM_MAX_PENDING = 4096,
    STRATUM_TICKS_PER_SECOND = 2,
    LONGEST_FRUITLESS_RUN = 5,
    MAX_BRANCHES = 64,
    MAX_HOST_BYTES = 256,
    MAX_SESSION_BYTES = 128,
};

/* The part of the coinbase that tells one Bitcoin miner's work from another's. */
struct extranonce {
    uint8_t prefix[MAX_EXTRANONCE_BYTES]; /* extranonce1 */
    size_t prefix_bytes;
    size_t own_bytes; /* extranonce2 */
};

/* For a dialect in which the miner asks for its jobs. */
struct polling {
    json_t *last_work;
    bool asked; /* and not yet answered */
    bool pool_pushes, refusal_logged;
    int64_t quiet_ticks;
};

struct pending_share {
    json_int_t id; /* 0 once answered */
    double sent_at;
    struct share_summary summary;
};

struct streak {
    uint64_t shares;
    double since, last;
};

/* The shares since the last accepted one, by what became of them. */
struct fruitless_run {
    struct streak stale, unanswered;
    struct streak refused;  /* for any other reason */
    uint64_t unknown_login; /* those of them for which the pool said so */
};

/* Where client.reconnect points. */
struct redirect {
    char host[MAX_HOST_BYTES];
    int port; /* 0: nowhere */
    double wait;
};

/* Set the first group, zero the rest, and call conversation_begin. */
struct conversation {
    const struct algo *algo;
    const struct options *options;
    const struct endpoint *endpoint;
    struct sink *sink;
    const struct dialect *dialect; /* to greet in; it may turn into a related one */
    struct factor_search *factor;
    uint64_t random; /* dag_job_new's, so the same on every connection */
    uint64_t serial; /* marks this connection's jobs */
    bool plain;      /* greet without what some pools choke on: mining.configure, and a session */
    bool modest;     /* nor ask for mining.extranonce.subscribe */
    char session[MAX_SESSION_BYTES]; /* to be resumed, and then the one given; empty for none */
    double now;                      /* to be set before bytes are received */

    struct bytes output; /* for the caller to send and empty */
    /* Why it ended, once conversation_receive has returned false. */
    struct problem ending;
    struct redirect redirect;
    bool got_junk;              /* a line that is no JSON */
    bool refuses_shares;        /* rather than ignoring them, or calling them stale */
    bool has_accepted;          /* a share */
    bool understood;            /* the pool has shown that it speaks the dialect */
    bool greeted_with_extras;   /* so `plain` would make a difference */
    double extranonce_asked_at; /* 0 unless that request is the first one still unanswered */
    double ping_seconds;        /* of the last verdict */
    struct job *job;            /* a copy of the newest; NULL before the first */

    struct bytes line;
    bool subscribed, authorized, login_refused;
    json_t *early_job; /* one that came before the login was answered */
    double difficulty; /* 0 until the pool has given one */
    struct chain_tip tip;
    json_int_t shares_sent;
    json_int_t shares_closed; /* the first so many are answered or written off */
    size_t unanswered;
    struct fruitless_run fruitless;
    struct pending_share pending[STRATUM_MAX_PENDING];

    /* The dialects' own. */
    struct extranonce extranonce;
    double job_difficulty; /* that of the job in hand; 0 if it came before any */
    bool rolls_version;
    uint32_t version_mask;
    struct nonce_prefix prefix;
    uint8_t later_target[NADIR_HASH_BYTES]; /* one that came after the newest job; else zero */
    struct polling polling;
};

void conversation_begin(struct conversation *talk);
/* To be called STRATUM_TICKS_PER_SECOND times a second. */
void conversation_tick(struct conversation *talk);
/* False if the connection should be dropped. */
bool conversation_receive(struct conversation *talk, const char *data, size_t length);
/* Whether a hit is worth submitting: it meets the target as that is now known, or is a probe. */
bool conversation_wants(const struct conversation *talk, const struct job *job,
                        const struct share *share);
void conversation_submit(struct conversation *talk, const struct job *job,
                         const struct share *share, double now);
/* Whether the pool is so far behind with its answers that more shares would only go stale. */
bool conversation_congested(const struct conversation *talk, double now);
/* Gives up on old shares. False if the pool has long been taking none, and should be dropped. */
bool conversation_watch_shares(struct conversation *talk, double now);
/* Writes off the shares that are still unanswered. */
void conversation_end(struct conversation *talk);

#endif
