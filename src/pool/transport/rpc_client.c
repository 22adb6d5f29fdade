#include "src/pool/transport/rpc_client.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/log.h"
#include "src/base/text_file.h"
#include "src/base/url.h"

enum { MAX_COOKIE_MIB = 1, MAX_DUMP_BYTES = 8192, SHORTEST_KEY = 12 };

static size_t on_body(char *data, size_t size, size_t count, void *owner) {
    struct rpc_call *call = owner;
    if (size * count > RPC_MAX_REPLY_BYTES - call->body.length)
        return 0;
    bytes_append(&call->body, data, size * count);
    return size * count;
}

/* A server's error may repeat the request's path, and with it a provider's key. */
static void blank_secrets(char *text, const struct endpoint *endpoint) {
    char *path = format_text("%s", endpoint->path);
    blank_copies(text, endpoint->password);
    blank_copies(text, path);
    for (char *rest = path, *part; (part = text_split(&rest, "/?=&"));)
        if (strlen(part) >= SHORTEST_KEY)
            blank_copies(text, part);
    free(path);
}

static void dump_reply(const struct rpc_call *call, const char *body) {
    char *text = format_text(
        "%.*s", (int)(call->body.length < MAX_DUMP_BYTES ? call->body.length : MAX_DUMP_BYTES),
        body);
    blank_secrets(text, call->client->transfers.endpoint);
    log_line(LOG_NOTICE, "< %s", text);
    free(text);
}

static void send_request(struct rpc_call *call);

static void on_done(struct transfer *transfer, const char *failure) {
    struct rpc_call *call = (struct rpc_call *)transfer;
    struct rpc_reply reply = {0};
    struct problem problem;
    json_t *answer = NULL;
    if (failure) {
        fail(&problem, "%s", failure);
    } else {
        long http_status = 0;
        curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &http_status);
        curl_easy_getinfo(transfer->easy, CURLINFO_TOTAL_TIME, &reply.seconds);
        const char *body = call->body.data ? (const char *)call->body.data : "";
        if (call->client->transfers.options->protocol_dump)
            dump_reply(call, body);
        answer = rpc_read_reply(body, call->body.length, http_status, &reply, &problem);
        if (!reply.result && json_object_get(answer, "error"))
            blank_secrets(problem.text, call->client->transfers.endpoint);
        if (reply.forbidden)
            snprintf(strchr(problem.text, '\0'), sizeof problem.text - strlen(problem.text),
                     "; check its %s", call->client->access_setting);
    }
    if (reply.login_refused && !call->has_login) {
        json_decref(answer);
        call->client->holds_login_back = false;
        transfer_end(transfer);
        bytes_free(&call->body);
        send_request(call);
        return;
    }
    reply.failure = reply.result ? NULL : problem.text;
    rpc_cancel(call);
    call->handler(call->owner, &reply);
    json_decref(answer);
}

/* Read for every call, since the node writes a new one each time it starts. */
static void log_in_with_cookie(CURL *easy, const char *path) {
    struct problem problem;
    char *text = text_file_read(path, MAX_COOKIE_MIB, NEVER_WAIT, &problem);
    if (text)
        text[strcspn(text, " \t\r\n")] = '\0';
    if (!text || !*text)
        log_line(LOG_WARNING, "--cookie-file: %s", text ? "the file is empty" : problem.text);
    curl_easy_setopt(easy, CURLOPT_USERPWD, text ? text : "");
    free(text);
}

static void send_request(struct rpc_call *call) {
    struct transfers *transfers = &call->client->transfers;
    const struct endpoint *endpoint = transfers->endpoint;
    char *url = endpoint_request_url(endpoint);
    CURL *easy = transfer_begin(&call->transfer, transfers, url);
    free(url);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT, call->patient ? 0L : (long)transfers->options->timeout);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, call->request);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, call);
    call->has_login = !call->client->holds_login_back;
    if (call->has_login && endpoint->cookie_file) {
        log_in_with_cookie(easy, endpoint->cookie_file);
    } else if (call->has_login) {
        curl_easy_setopt(easy, CURLOPT_USERNAME, endpoint->user);
        curl_easy_setopt(easy, CURLOPT_PASSWORD, endpoint->password);
    }
}

void rpc_start(struct rpc_call *call, struct rpc_client *client, const char *method, json_t *params,
               bool patient, rpc_handler *handler, void *owner) {
    rpc_cancel(call);
    json_t *request = json_pack("{s:s*, s:i, s:s, s:o}", "jsonrpc", client->version, "id", 1,
                                "method", method, "params", params);
    *call = (struct rpc_call){.transfer.on_done = on_done,
                              .client = client,
                              .handler = handler,
                              .owner = owner,
                              .patient = patient};
    /* Measured first, since json_dumps would take three times the memory of a large block. */
    const size_t length = json_dumpb(request, NULL, 0, JSON_COMPACT);
    call->request = allocated(calloc(length + 1, 1));
    json_dumpb(request, call->request, length, JSON_COMPACT);
    json_decref(request);
    if (client->transfers.options->protocol_dump)
        log_line(LOG_NOTICE, "> %s", call->request);
    call->headers = curl_slist_append(NULL, "Content-Type: application/json");
    call->headers = curl_slist_append(call->headers, "Expect:"); /* no pause before a large block */
    send_request(call);
}

void rpc_cancel(struct rpc_call *call) {
    transfer_end(&call->transfer);
    curl_slist_free_all(call->headers);
    bytes_free(&call->body);
    free(call->request);
    call->headers = NULL;
    call->request = NULL;
}

bool rpc_in_progress(const struct rpc_call *call) { return call->transfer.easy != NULL; }
