/* JSON-RPC over HTTP, as coins' nodes speak it. */
#ifndef NADIR_POOL_TRANSPORT_RPC_CLIENT_H
#define NADIR_POOL_TRANSPORT_RPC_CLIENT_H

#include <jansson.h>

#include "src/base/memory.h"
#include "src/pool/transport/endpoint.h"
#include "src/pool/transport/transfers.h"

enum { RPC_MAX_REPLY_BYTES = 256 << 20 };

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

struct rpc_client {
    const char *version;        /* NULL to name none, as in JSON-RPC 1.0 */
    const char *access_setting; /* the node's, which is to be checked after HTTP 403 */
    bool holds_login_back;      /* until the server asks for one */
    struct transfers transfers;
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

/* Fills in `reply`, or without a result `problem` for its `failure`. Returns what they point into,
 * for json_decref. */
json_t *rpc_read_reply(const char *body, size_t length, long http_status, struct rpc_reply *reply,
                       struct problem *problem);

/* Whether the node is starting, syncing or without peers, which passes with time. */
bool rpc_node_is_not_ready(const struct rpc_reply *reply);
/* Whether the failure says nothing about the request, so that the same one may yet succeed. */
bool rpc_may_succeed_later(const struct rpc_reply *reply);

typedef void rpc_handler(void *owner, const struct rpc_reply *reply);

/* Zero is a call that is not in progress. */
struct rpc_call {
    struct transfer transfer;
    struct rpc_client *client;
    rpc_handler *handler;
    void *owner;
    struct curl_slist *headers;
    struct bytes body;
    char *request;
    bool patient, has_login;
};

/* Replaces any call in progress, and takes `params`. The handler comes from the loop, and may start
 * the next call. A `patient` call has no time limit. */
void rpc_start(struct rpc_call *call, struct rpc_client *client, const char *method, json_t *params,
               bool patient, rpc_handler *handler, void *owner);
void rpc_cancel(struct rpc_call *call);
bool rpc_in_progress(const struct rpc_call *call);

#endif
