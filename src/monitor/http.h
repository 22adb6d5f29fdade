/* --http-bind: the page, the JSON status and /metrics. It runs on the loop, and only reads. */
#ifndef NADIR_MONITOR_HTTP_H
#define NADIR_MONITOR_HTTP_H

#include <uv.h>

#include "src/monitor/options.h"
#include "src/monitor/snapshot.h"

/* NULL if the port is 0. While the address is not to be had, that is logged and it is tried again.
 * `address` and `ops` must stay until http_close. */
struct http *http_open(uv_loop_t *loop, const struct listen_address *address,
                       struct monitor_ops *ops);
/* Takes NULL too. The loop must run once more to free the rest. */
void http_close(struct http *http);

#endif
