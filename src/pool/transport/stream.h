/* A connection that carries bytes both ways, over TLS if its endpoint says so.
 * Its callbacks come only from the loop. */
#ifndef NADIR_POOL_TRANSPORT_STREAM_H
#define NADIR_POOL_TRANSPORT_STREAM_H

#include <stdbool.h>

#include "src/base/memory.h"
#include "src/pool/transport/transfers.h"

struct stream {
    struct transfer transfer;
    uv_poll_t *watcher; /* NULL until connected */
    double up_since;
    struct bytes unsent;

    /* Set by the owner. Either may close the stream, and on_failure must. */
    void *owner;
    void (*on_data)(void *owner, const char *data, size_t length);
    void (*on_failure)(void *owner, const char *reason);
};

void stream_open(struct stream *stream, struct transfers *transfers, const char *host, int port);
/* May be called before the connection is up. */
void stream_write(struct stream *stream, const void *data, size_t length);
bool stream_is_up(const struct stream *stream);
void stream_close(struct stream *stream);

#endif
