/* A call to a node, and its reply, apart from how they travel over HTTP. */
#ifndef NADIR_PROTOCOL_CORE_RPC_H
#define NADIR_PROTOCOL_CORE_RPC_H

#include <jansson.h>

#include "src/base/problem.h"

/* These are JSON-RPC's and Bitcoin's. A protocol with other errors maps them to the nearest. */
enum rpc_error_code {
    RPC_WRONG_USAGE = -1,
    RPC_INVALID_PARAMETER = -8,
    RPC_NOT_CONNECTED = -9,
    RPC_IN_INITIAL_DOWNLOAD = -10,
    RPC_DECODING_FAILED = -22,
    RPC_VERIFY_FAILED = -25,
    RPC_IN_WARMUP = -28,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
};

/* Whoever makes the call takes `params`. */
struct rpc_request {
    const char *method; /* NULL for no call */
    json_t *params;
};

/* Valid only during the handler. */
struct rpc_reply {
    json_t *result;      /* NULL after a failure, and JSON's null for a null result */
    const char *failure; /* the node's own message, if it gave one */
    bool answered;       /* the node read the request: `failure` is its error, with this code */
    json_int_t code;
    bool reached; /* some server answered, if only with an error page */
    bool login_refused, forbidden;
    double seconds; /* that the call took */
};

/* How a node's API puts calls and replies into HTTP. */
struct rpc_encoding {
    /* Returns the body to POST, or NULL for a GET, and sets what to add to the URL's path. Takes
     * the request's `params`. */
    json_t *(*write_request)(struct rpc_request request, const char **subpath);
    /* Fills in `result`, `answered` and `code`, and without a result `problem`. Returns what they
     * point into, for json_decref. */
    json_t *(*read_reply)(const char *body, size_t length, long http_status,
                          struct rpc_reply *reply, struct problem *problem);
};

/* Whether the node is starting, syncing or without peers, which passes with time. */
bool rpc_node_is_not_ready(const struct rpc_reply *reply);
/* Whether the failure says nothing about the request, so that the same one may yet succeed. */
bool rpc_may_succeed_later(const struct rpc_reply *reply);
/* Whether the error is about what was sent. Any other may be the fault of the node or a proxy. */
bool rpc_blames_request(const struct rpc_reply *reply);

#endif
