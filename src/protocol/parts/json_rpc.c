#include "src/pool/transport/rpc_client.h"

enum { HTTP_OK = 200, HTTP_UNAUTHORIZED = 401, HTTP_FORBIDDEN = 403, HTTP_BAD_GATEWAY = 502 };

json_t *rpc_read_reply(const char *body, size_t length, long http_status, struct rpc_reply *reply,
                       struct problem *problem) {
    json_t *answer = json_loadb(body, length, 0, NULL);
    json_t *error = json_object_get(answer, "error");
    json_t *result = json_object_get(answer, "result");
    reply->reached = true;
    if (error && !json_is_null(error)) {
        const char *message =
            json_string_value(json_is_string(error) ? error : json_object_get(error, "message"));
        reply->code = json_integer_value(json_object_get(error, "code"));
        reply->answered = http_status < HTTP_BAD_GATEWAY; /* or it is a proxy's error */
        fail(problem, "%s (error %lld)", message ? message : "no reason given", reply->code);
    } else if (result && http_status == HTTP_OK) {
        reply->result = result;
        reply->answered = true;
    } else if (http_status == HTTP_UNAUTHORIZED) {
        reply->login_refused = true;
        fail(problem, "the node refused the login; check -u and -p, or --cookie-file");
    } else if (http_status == HTTP_FORBIDDEN) {
        reply->forbidden = true;
        fail(problem, "the node refused this client (HTTP 403)");
    } else {
        fail(problem, "the answer (HTTP %ld) is not JSON-RPC", http_status);
    }
    return answer;
}

bool rpc_node_is_not_ready(const struct rpc_reply *reply) {
    return reply->code == RPC_IN_WARMUP || reply->code == RPC_NOT_CONNECTED ||
           reply->code == RPC_IN_INITIAL_DOWNLOAD;
}

bool rpc_may_succeed_later(const struct rpc_reply *reply) {
    return !reply->answered || rpc_node_is_not_ready(reply) || reply->code == RPC_INTERNAL_ERROR;
}
