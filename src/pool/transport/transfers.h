/* libcurl's multi interface, driven by a libuv loop. */
#ifndef NADIR_POOL_TRANSPORT_TRANSFERS_H
#define NADIR_POOL_TRANSPORT_TRANSFERS_H

#include <curl/curl.h>
#include <uv.h>

#include "src/base/handles.h"
#include "src/pool/transport/endpoint.h"
#include "src/pool/transport/tls.h"

struct transfers {
    CURLM *multi;
    uv_timer_t *timer;
    const struct endpoint *endpoint;
};

struct transfer {
    struct transfers *transfers;
    CURL *easy; /* NULL when not in use */
    /* `failure` is NULL after a success. The transfer stays open until transfer_end. */
    void (*on_done)(struct transfer *transfer, const char *failure);
    char error[CURL_ERROR_SIZE];
    struct tls_check tls;
};

void transfers_open(struct transfers *transfers, uv_loop_t *loop, const struct endpoint *endpoint);
/* End every transfer first. */
void transfers_close(struct transfers *transfers);

/* Options set on the result count until the loop's next turn. */
CURL *transfer_begin(struct transfer *transfer, struct transfers *transfers, const char *url);
void transfer_end(struct transfer *transfer);

#endif
