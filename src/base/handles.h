/* libuv's timers and socket watchers, on the heap. libuv lets go of a handle only on a later turn
 * of the loop, so one within a struct would keep that struct from being freed at once. */
#ifndef NADIR_BASE_HANDLES_H
#define NADIR_BASE_HANDLES_H

#include <uv.h>

uv_timer_t *timer_new(uv_loop_t *loop, void *data);
void timer_set(uv_timer_t *timer, uv_timer_cb callback, double seconds);

uv_poll_t *watcher_new(uv_loop_t *loop, uv_os_sock_t socket, void *data);

/* Closes and frees either of those, or any other handle on the heap. Takes NULL too. */
void handle_free(void *handle);

#endif
