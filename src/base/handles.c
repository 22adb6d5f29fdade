#include "src/base/handles.h"

#include <stdlib.h>

#include "src/base/memory.h"

uv_timer_t *timer_new(uv_loop_t *loop, void *data) {
    uv_timer_t *timer = allocated(malloc(sizeof *timer));
    uv_timer_init(loop, timer);
    timer->data = data;
    return timer;
}

void timer_set(uv_timer_t *timer, uv_timer_cb callback, double seconds) {
    uv_timer_start(timer, callback, (uint64_t)(1000 * seconds), 0);
}

uv_poll_t *watcher_new(uv_loop_t *loop, uv_os_sock_t socket, void *data) {
    uv_poll_t *watcher = allocated(malloc(sizeof *watcher));
    allocated(uv_poll_init_socket(loop, watcher, socket) == 0 ? watcher : NULL);
    watcher->data = data;
    return watcher;
}

static void on_closed(uv_handle_t *handle) { free(handle); }

void handle_free(void *handle) {
    if (handle)
        uv_close(handle, on_closed);
}
