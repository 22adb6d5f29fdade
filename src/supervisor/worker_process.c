#include "src/supervisor/worker_process.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* A flood of shares must leave the loop time for the pool. */
enum { REPORTS_PER_TURN = 64 };

static bool read_report(struct worker_process *worker) {
    struct report report;
    const ssize_t received = recv(worker->socket, &report, sizeof report, MSG_DONTWAIT);
    if (received == (ssize_t)sizeof report) {
        worker->on_report(worker, &report);
        return true;
    }
    /* A worker that exits with packets unread resets the socket, ahead of its own last words. */
    if (received < 0 && errno == ECONNRESET)
        return true;
    if (received >= 0 || (errno != EAGAIN && errno != EINTR)) {
        worker_process_listen(worker, false);
        worker->hung_up = true;
    }
    return false;
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct worker_process *worker = poll->data;
    for (int i = 0; i < REPORTS_PER_TURN && worker->listening && read_report(worker);)
        i++;
}

static void let_go(struct worker_process *worker, const char *how) {
    worker->running = false;
    while (read_report(worker)) {
    }
    uv_close((uv_handle_t *)&worker->poll, NULL);
    uv_close((uv_handle_t *)&worker->process, NULL);
    close(worker->socket);
    worker->on_exit(worker, how);
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal) {
    char how[64];
    snprintf(how, sizeof how, "exit status %d", (int)status);
    let_go(process->data, signal ? strsignal(signal) : how);
}

/* False if the socket is full. Any other failure shows as the worker's exit. */
static bool send_packet(struct worker_process *worker, const void *packet, size_t size) {
    return !worker->running ||
           send(worker->socket, packet, size, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0 || errno != EAGAIN;
}

static int spawn(struct worker_process *worker, uv_loop_t *loop, int worker_socket) {
    char program[PATH_MAX];
    size_t length = sizeof program;
    int error = uv_exepath(program, &length);
    if (error)
        return error;
    uv_stdio_container_t files[] = {
        [STDOUT_FILENO] = {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO},
        [STDERR_FILENO] = {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO},
        [WORKER_SOCKET] = {.flags = UV_INHERIT_FD, .data.fd = worker_socket},
    };
    const uv_process_options_t options = {
        .exit_cb = on_process_exit,
        .file = "/proc/self/exe", /* this very program, even if an upgrade has replaced it */
        .args = (char *[]){program, WORKER_ARGUMENT, NULL},
        .stdio_count = COUNT_OF(files),
        .stdio = files,
    };
    error = uv_spawn(loop, &worker->process, &options);
    if (error)
        uv_close((uv_handle_t *)&worker->process, NULL);
    return error;
}

bool worker_process_start(struct worker_process *worker, uv_loop_t *loop,
                          const struct worker_setup *setup, struct problem *problem) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail(problem, "cannot make a socket: %s", strerror(errno));
    const int error = spawn(worker, loop, sockets[1]);
    close(sockets[1]);
    if (error) {
        close(sockets[0]);
        return fail(problem, "cannot start a process: %s", uv_strerror(error));
    }
    worker->socket = sockets[0];
    worker->running = true;
    uv_poll_init(loop, &worker->poll, worker->socket);
    worker->process.data = worker->poll.data = worker;
    worker_process_listen(worker, true);
    send_packet(worker, setup, sizeof *setup);
    return true;
}

bool worker_process_has_room(struct worker_process *worker) {
    if (worker->is_behind)
        worker->is_behind = !send_packet(worker, &worker->unsent, sizeof worker->unsent);
    return !worker->is_behind;
}

void worker_process_send(struct worker_process *worker, const struct assignment *assignment) {
    worker->unsent = *assignment;
    worker->is_behind = !send_packet(worker, assignment, sizeof *assignment);
}

void worker_process_listen(struct worker_process *worker, bool listen) {
    if (!worker->running || worker->hung_up || listen == worker->listening)
        return;
    worker->listening = listen;
    if (listen)
        uv_poll_start(&worker->poll, UV_READABLE, on_readable);
    else
        uv_poll_stop(&worker->poll);
}

void worker_process_dismiss(struct worker_process *worker) {
    if (worker->running)
        shutdown(worker->socket, SHUT_WR);
}

void worker_process_kill(struct worker_process *worker) {
    if (worker->running)
        uv_process_kill(&worker->process, SIGKILL);
}

void worker_process_abandon(struct worker_process *worker) {
    let_go(worker, "it is stuck, and cannot be killed");
}
