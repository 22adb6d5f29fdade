/* The supervisor's end of one worker: its process and its socket. */
#ifndef NADIR_SUPERVISOR_WORKER_PROCESS_H
#define NADIR_SUPERVISOR_WORKER_PROCESS_H

#include "src/devices/plan.h"
#include "src/worker/messages.h"

struct worker_process {
    /* Set by the owner. */
    void (*on_report)(struct worker_process *worker, const struct report *report);
    void (*on_exit)(struct worker_process *worker, const char *how);

    uv_process_t process;
    uv_poll_t poll;
    int socket;
    bool running, listening, hung_up;
    bool is_behind; /* its socket was full, so `unsent` waits */
    struct assignment unsent;
};

bool worker_process_start(struct worker_process *worker, uv_loop_t *loop,
                          const struct worker_setup *setup, struct problem *problem);
/* False while the worker has not read enough of what it was sent. Ask before each send. */
bool worker_process_has_room(struct worker_process *worker);
void worker_process_send(struct worker_process *worker, const struct assignment *assignment);
/* While nobody listens, reports wait in the socket, and the worker waits when that is full. */
void worker_process_listen(struct worker_process *worker, bool listen);
/* Tells it to exit. on_exit follows, as it does after a kill. */
void worker_process_dismiss(struct worker_process *worker);
void worker_process_kill(struct worker_process *worker);
/* For one that a kill did not end. Calls on_exit at once. */
void worker_process_abandon(struct worker_process *worker);

#endif
