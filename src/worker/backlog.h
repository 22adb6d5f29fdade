/* A worker's assignments, from which its threads cut batches. */
#ifndef NADIR_WORKER_BACKLOG_H
#define NADIR_WORKER_BACKLOG_H

#include <stdatomic.h>
#include <uv.h>

#include "src/worker/messages.h"

struct backlog {
    uv_mutex_t lock;
    uv_cond_t filled;
    struct bytes assignments;
    _Atomic uint64_t generation;
};

/* Call it on a struct of zeros. */
void backlog_init(struct backlog *backlog);
void backlog_add(struct backlog *backlog, const struct assignment *assignment);

/* Cuts up to `size` nonces off the oldest assignment. Without `wait`, false means there is none. */
bool backlog_take(struct backlog *backlog, uint32_t size, bool wait, struct assignment *batch);

#endif
