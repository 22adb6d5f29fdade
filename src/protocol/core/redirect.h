/* client.reconnect, with which a pool sends its miners elsewhere. */
#ifndef NADIR_PROTOCOL_CORE_REDIRECT_H
#define NADIR_PROTOCOL_CORE_REDIRECT_H

#include <jansson.h>

#include "src/base/problem.h"

enum { MAX_HOST_BYTES = 256 };

struct redirect {
    char host[MAX_HOST_BYTES];
    int port; /* 0 if there is no redirect */
    double wait_seconds;
};

/* `host` and `port` are the pool's own. Returns false, with the reason, if the connection is to
 * end; unless the message is malformed, `redirect` then says where to go. */
bool redirect_read(struct redirect *redirect, const json_t *params, const char *host, int port,
                   bool may_change_host, struct problem *ending);

#endif
