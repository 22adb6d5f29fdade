/* What differs between the ways that nodes hand out work and take blocks. */
#ifndef NADIR_PROTOCOL_CORE_NODE_PROTOCOL_H
#define NADIR_PROTOCOL_CORE_NODE_PROTOCOL_H

#include "src/job/job.h"
#include "src/pool/transport/rpc_client.h"

enum { COINBASE_TAG_BYTES = 8 };

/* What a mode knows of this run and this node. */
struct solo_setting {
    const struct algo *algo;
    const char *address;             /* NULL if there is none */
    struct bytes script;             /* the address's, for a mode that builds the coinbase */
    uint8_t tag[COINBASE_TAG_BYTES]; /* random, so that rigs with one address hash different work */
    json_t *payee_scripts;           /* by address, in hex; empty where the node gave none */
    uint64_t random;                 /* dag_job_new's */
    const char *algo_to_name; /* on a node whose own choice among its algorithms is another */
    double network_rate;      /* 0 if unknown */
    double block_work;        /* the hashes that a block costs, where the work does not tell */
};

/* Why work cannot be mined. */
struct work_fault {
    struct problem problem;
    bool is_beyond_nadir; /* the work is sound, but nadir cannot build its block */
};

/* A call to be made. Whoever makes it takes `params`. */
struct rpc_request {
    const char *method; /* NULL for none */
    json_t *params;
};

enum trial_result { TRIAL_PASSED, TRIAL_OUTDATED, TRIAL_FAILED };

enum verdict {
    VERDICT_NONE, /* the block is to be sent again */
    VERDICT_ACCEPTED,
    VERDICT_REJECTED,
    VERDICT_LIKELY_ACCEPTED, /* these two are settled by an inquiry */
    VERDICT_LIKELY_REJECTED,
};

/* Asking the node's chain whether it holds a block. */
struct inquiry {
    const json_t *submitted; /* the block's parameters */
    uint64_t height;         /* 0 if unknown */
    const char *address;
    unsigned step;     /* the calls made so far */
    bool accepted;     /* starts as the likely verdict */
    bool is_too_early; /* for a verdict, so that the block is to be sent again */
};

enum address_use {
    ADDRESS_NOT_TAKEN,
    ADDRESS_IN_COINBASE, /* nadir builds that */
    ADDRESS_IN_REQUEST,
};

struct solo_mode {
    const char *work_method, *submit_method;
    enum address_use address_use;
    const char *payee;          /* with ADDRESS_NOT_TAKEN: who is paid, in words */
    const char *access_setting; /* see struct rpc_client */
    /* NULL if the work is malformed or cannot be mined. */
    struct job *(*read_job)(const struct solo_setting *setting, json_t *work,
                            struct work_fault *fault);
    /* The parameters of submit_method. */
    json_t *(*write_block)(const struct algo *algo, const struct job *job,
                           const struct share *share);
    /* For a reply to those. `is_repeat`: the node may have had the block before. */
    enum verdict (*judge)(const struct rpc_reply *reply, bool is_repeat);
    /* What to tell the operator of a node that has no work_method. */
    const char *(*explain_absence)(const struct options *options);
    /* A call on the network's state, made before the first work and then every -s seconds. The
     * reader gets NULL if the node has no answer, and is false if the node cannot be mined on. */
    struct rpc_request (*survey)(void);
    bool (*read_survey)(struct solo_setting *setting, const json_t *answer,
                        struct problem *problem);

    /* The rest may be zero. */
    /* The parameters of work_method, which with `longpoll_id` waits for a change. */
    json_t *(*request)(const struct solo_setting *setting, json_t *longpoll_id);
    /* An address that the work must pay, and that payee_scripts lacks; NULL if there is none. */
    const char *(*unknown_payee)(const struct solo_setting *setting, const json_t *work);
    /* Has the node check the job's block before it is hashed. Jobs of one shape need one trial. */
    struct rpc_request (*trial)(const struct algo *algo, const struct job *job);
    enum trial_result (*read_trial)(const struct job *job, const struct rpc_reply *reply,
                                    struct problem *problem);
    json_t *(*shape_of)(const struct job *job); /* the job keeps the reference */
    /* The next call, given the last one's result, which is NULL at first and after an error. */
    struct rpc_request (*inquire)(struct inquiry *inquiry, const json_t *result);
    const char *rpc_version; /* for nodes that insist on one */
    json_int_t no_work_code; /* an error of work_method that passes with time */
    bool long_polls;
    bool may_be_pool;       /* whose servers need no login, and must not see a node's */
    bool polls_often;       /* work is small, and is the same while its job's `origin` is */
    bool sends_whole_block; /* so that any node of the chain can take it */
};

extern const struct solo_mode template_mode, getwork_mode, ethereum_mode, ravencoin_mode, firo_mode;

/* By the module's `dialect`. NULL if no node can supply the algorithm. */
const struct solo_mode *solo_mode_for(const struct algo *algo, const struct options *options,
                                      bool has_address);
/* One whose submit_method that is, or NULL. */
const struct solo_mode *solo_mode_submitting(const char *method);

/* Whether an error is about the block itself, and so a verdict. Any other may be the node's own
 * trouble, or a proxy's. */
bool error_is_verdict(const struct rpc_reply *reply);

#endif
