/* What the operator asked for, with flags and in a config file. One table in flags.c gives the
 * flags, the file's keys, --help, the man page and the completion for bash. */
#ifndef NADIR_CLI_OPTIONS_OPTIONS_H
#define NADIR_CLI_OPTIONS_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <uv.h>

#include "src/base/problem.h"
#include "src/base/text.h"

enum { MAX_GPU_WORKERS = 64, MAX_POOLS = 8, MAX_API_RULES = 64, DEFAULT_API_PORT = 4068 };

enum command {
    COMMAND_MINE,
    COMMAND_DEMO,
    COMMAND_BENCHMARK,
    COMMAND_HASH,
    COMMAND_SCAN,
    COMMAND_SELFTEST,
    COMMAND_LIST_ALGOS,
    COMMAND_LIST_GPUS,
    COMMAND_VERSION,
    COMMAND_HELP,
    COMMAND_CHECK_POOL,
    COMMAND_CPU_TEST,
};

enum backend_choice { BACKEND_AUTO, BACKEND_CPU, BACKEND_CUDA };

enum card_failure_choice { CARD_FAILURE_PARK, CARD_FAILURE_EXIT };

struct optional_number {
    bool given;
    uint64_t value;
};

struct intensities {
    unsigned count;
    uint32_t batch_sizes[MAX_GPU_WORKERS]; /* 0: automatic */
};

/* What -i would be for that batch size. */
double intensity_of(uint32_t batch_size);

struct fingerprint {
    bool given;
    uint8_t sha256[32];
};

struct listen_address {
    char host[INET6_ADDRSTRLEN]; /* numeric, without brackets; only --http-bind takes IPv6 */
    int port;                    /* 0: do not listen */
};

struct api_rules {
    bool opens_bind; /* the list was exactly 0/0, which moves a loopback bind to 0.0.0.0 */
    unsigned count;
    struct api_rule {
        uint32_t network, mask; /* IPv4, in host byte order */
        bool grants_control;
    } rules[MAX_API_RULES];
};

/* A pool or a node. What it was not given it has inherited: the user and the address from the pool
 * before it, and the rest from the flags of the same names. Limits of 0 are none. */
struct pool_options {
    char *url;           /* as given, so it may hold a password, or lack a scheme */
    char *user;          /* NULL if there is none */
    bool user_is_common; /* it stood before any -o, or at the file's top level */
    /* NULL unless it was given for this pool; src/pools/passwords.h says which one it inherits. */
    char *password;
    bool password_is_common; /* it was given for several pools at once */
    bool password_repeated;  /* and replaced another */
    char *cookie_file;       /* takes the login's place on a node */
    char *coinbase_address;  /* NULL if there is none */
    char *later_address;     /* the first one that is given after this pool, or NULL */
    char *name, *algo;       /* NULL if there is none */
    int64_t scan_time, time_limit, shares_limit;
    int64_t timeout, connect_timeout; /* seconds of silence, and to connect */
    double max_diff, max_rate;
    bool disabled;
};

/* As the value of --coinbase-addr, it stops a node from inheriting an address. */
#define NO_COINBASE_ADDRESS "none"

bool is_node_url(const char *url);

/* Strings are NULL unless given. Times are in seconds, rates in H/s, and limits of 0 are none. */
struct options {
    enum command command;
    char *header; /* of --hash or --scan */
    char *algo;   /* when mining, that of the first pool that is not disabled */

    struct pool_options pools[MAX_POOLS]; /* if there are any, one at least is not disabled */
    unsigned pool_count;
    char *common_password, *common_address; /* of the config file's top level */
    int64_t retries, retry_pause, timeout, scan_time;
    int64_t retries_with_spares;  /* for the API may add a pool to a lone one */
    double difficulty_multiplier; /* 0 unless -f or -m is given */
    bool no_extranonce, no_longpoll, no_gbt, no_version_rolling, submit_stale, allow_redirect;

    char *proxy; /* as given, so it may hold a password, or lack a scheme */
    char *cert;
    struct fingerprint tls_fingerprint;
    bool tls_insecure;

    enum backend_choice backend;
    char *devices, *cpu_variant, *cuda_variant;
    int64_t threads;
    struct intensities intensities;
    int64_t max_restarts, hang_timeout;
    enum card_failure_choice on_card_failure;

    int64_t time_limit, shares_limit;
    double max_temp, resume_temp, max_diff, resume_diff, max_rate, resume_rate;
    struct optional_number first_nonce, count, height, nonce;
    char *target;

    struct listen_address api_bind, http_bind;
    struct api_rules api_allow;
    bool api_remote;

    bool json, quiet, debug, protocol_dump, no_color, hide_diff, syslog;
    char *syslog_prefix;
    int64_t stats_average, max_log_rate; /* the rate's window; the least gap between rate lines */

    char *config;
    bool background;
    char *cpu_affinity; /* a mask in decimal, or in hex after 0x */
    int64_t cpu_priority;

    struct bytes warnings; /* for the log, once it is set up; each ends in a zero byte */
    struct bytes texts;    /* pointers to the memory of all the strings above */
};

#endif
