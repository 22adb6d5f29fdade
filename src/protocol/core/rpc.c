#include "src/protocol/core/rpc.h"

bool rpc_node_is_not_ready(const struct rpc_reply *reply) {
    return reply->code == RPC_IN_WARMUP || reply->code == RPC_NOT_CONNECTED ||
           reply->code == RPC_IN_INITIAL_DOWNLOAD;
}

bool rpc_may_succeed_later(const struct rpc_reply *reply) {
    return !reply->answered || rpc_node_is_not_ready(reply) || reply->code == RPC_INTERNAL_ERROR;
}

bool rpc_blames_request(const struct rpc_reply *reply) {
    return reply->answered &&
           (reply->code == RPC_DECODING_FAILED || reply->code == RPC_INVALID_PARAMETER ||
            reply->code == RPC_INVALID_PARAMS);
}
