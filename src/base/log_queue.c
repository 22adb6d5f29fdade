#include "src/base/log_queue.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "compat/process.h"
#include "compat/streams.h"
#include "src/base/memory.h"

enum { MAX_WAITING_BYTES = 4 << 20 };

struct link {
    struct log_entry entry;
    struct link *next;
};

static struct {
    bool started;
    uv_mutex_t lock; /* over the rest */
    uv_cond_t filled, progressed;
    struct link *oldest, **end; /* the oldest stays in the list while it is being written */
    size_t waiting_bytes;
} queue;

static void write_entry(const struct log_entry *entry) {
    if (entry->descriptor == TO_SYSLOG)
        system_log_write(entry->severity, entry->text);
    else
        write_patiently(entry->descriptor, entry->text);
}

static void write_for_ever(void *unused) {
    (void)unused;
    uv_mutex_lock(&queue.lock);
    for (;;) {
        while (!queue.oldest)
            uv_cond_wait(&queue.filled, &queue.lock);
        struct link *link = queue.oldest;
        uv_mutex_unlock(&queue.lock);
        write_entry(&link->entry);
        uv_mutex_lock(&queue.lock);
        queue.waiting_bytes -= strlen(link->entry.text);
        queue.oldest = link->next;
        if (!queue.oldest)
            queue.end = &queue.oldest;
        free(link->entry.text);
        free(link);
        uv_cond_broadcast(&queue.progressed);
    }
}

void log_queue_start(void) {
    if (queue.started)
        return;
    uv_mutex_init(&queue.lock);
    uv_cond_init(&queue.filled);
    uv_cond_init(&queue.progressed);
    queue.end = &queue.oldest;
    queue.started = thread_start(write_for_ever, NULL) == 0;
}

bool log_queue_is_full(void) {
    if (!queue.started)
        return false;
    uv_mutex_lock(&queue.lock);
    const bool full = queue.waiting_bytes > MAX_WAITING_BYTES;
    uv_mutex_unlock(&queue.lock);
    return full;
}

void log_queue_add(struct log_entry entry) {
    if (!queue.started) {
        write_entry(&entry);
        free(entry.text);
        return;
    }
    struct link *link = allocated(malloc(sizeof *link));
    *link = (struct link){entry, NULL};
    uv_mutex_lock(&queue.lock);
    *queue.end = link;
    queue.end = &link->next;
    queue.waiting_bytes += strlen(entry.text);
    uv_cond_signal(&queue.filled);
    uv_mutex_unlock(&queue.lock);
}

bool log_queue_drain(double patience_seconds) {
    if (!queue.started)
        return true;
    const uint64_t nanoseconds = (uint64_t)(1e9 * patience_seconds);
    uv_mutex_lock(&queue.lock);
    while (queue.oldest && uv_cond_timedwait(&queue.progressed, &queue.lock, nanoseconds) == 0) {
    }
    const bool drained = !queue.oldest;
    uv_mutex_unlock(&queue.lock);
    return drained;
}
