/* Calls to a node, over HTTP. */
#ifndef NADIR_POOL_TRANSPORT_RPC_CLIENT_H
#define NADIR_POOL_TRANSPORT_RPC_CLIENT_H

#include "src/pool/transport/transfers.h"
#include "src/protocol/core/node_protocol.h"

struct rpc_client {
    struct transfers transfers;
    const struct node_protocol *protocol;
    bool dumps;            /* the traffic into the log */
    bool holds_login_back; /* until the server asks for one */
};

typedef void rpc_handler(void *owner, const struct rpc_reply *reply);

/* A struct of zeros is a call that is not in progress. */
struct rpc_call {
    struct transfer transfer;
    struct rpc_client *client;
    rpc_handler *handler;
    void *owner;
    struct curl_slist *headers;
    char *url, *request; /* the second is NULL for a GET */
    struct bytes body;   /* of the reply */
    bool is_long_poll, has_login;
};

/* Replaces any call in progress. The handler is called from the loop, and may start the next call.
 * A long poll has no time limit. */
void rpc_start(struct rpc_call *call, struct rpc_client *client, struct rpc_request request,
               bool is_long_poll, rpc_handler *handler, void *owner);
void rpc_cancel(struct rpc_call *call);
bool rpc_in_progress(const struct rpc_call *call);

#endif
