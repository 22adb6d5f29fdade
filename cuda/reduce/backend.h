/* What a back end gives the public functions. Its own struct starts with a nadir_reducer. */
#ifndef NADIR_REDUCE_BACKEND_H
#define NADIR_REDUCE_BACKEND_H

#include <pthread.h>
#include <sys/types.h>

#include "plan.h"

struct backend {
    enum nadir_status (*run)(struct nadir_reducer *reducer, const struct task *task);
    enum nadir_status (*wait)(struct nadir_reducer *reducer); /* NULL if `run` itself waits */
    void (*close)(struct nadir_reducer *reducer);
};

struct nadir_reducer {
    const struct backend *backend;
    pthread_mutex_t turn; /* held during `run` and `wait` */
    pid_t process;        /* that opened it */
    const char *error;
};

void nadir_impl_start_reducer(struct nadir_reducer *reducer, const struct backend *backend);

/* Whether this is a child process, which has neither the reducer's threads nor its GPU. */
bool nadir_impl_has_forked(const struct nadir_reducer *reducer);

#endif
