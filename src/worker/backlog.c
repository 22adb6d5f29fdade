#include "src/worker/backlog.h"

void backlog_init(struct backlog *backlog) {
    uv_mutex_init(&backlog->lock);
    uv_cond_init(&backlog->filled);
}

void backlog_add(struct backlog *backlog, const struct assignment *assignment) {
    uv_mutex_lock(&backlog->lock);
    if (assignment->generation != backlog->generation)
        backlog->assignments.length = 0;
    backlog->generation = assignment->generation;
    if (assignment->nonces.count > 0)
        bytes_append(&backlog->assignments, assignment, sizeof *assignment);
    uv_cond_broadcast(&backlog->filled);
    uv_mutex_unlock(&backlog->lock);
}

bool backlog_take(struct backlog *backlog, uint32_t size, bool wait, struct assignment *batch) {
    uv_mutex_lock(&backlog->lock);
    while (wait && backlog->assignments.length == 0)
        uv_cond_wait(&backlog->filled, &backlog->lock);
    const bool taken = backlog->assignments.length > 0;
    if (taken) {
        struct assignment *oldest = (struct assignment *)backlog->assignments.data;
        *batch = *oldest;
        batch->nonces = nonces_take(&oldest->nonces, size);
        if (oldest->nonces.count == 0)
            bytes_drop_front(&backlog->assignments, sizeof *oldest);
    }
    uv_mutex_unlock(&backlog->lock);
    return taken;
}
