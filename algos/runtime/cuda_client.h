/* As client.h, for CUDA. */
#ifndef NADIR_RUNTIME_CUDA_CLIENT_H
#define NADIR_RUNTIME_CUDA_CLIENT_H

#include "algos/runtime/client.h"
#include "cuda/search_queue.h"

struct cuda_client {
    size_t state_bytes;
    bool (*open)(struct nadir_session *session); /* opens the queue, and sets the granule */
    bool (*begin)(struct nadir_session *session, const struct nadir_batch *batch, bool is_new_work);
    nadir_search_launcher *launch; /* its context is the state */
    void (*close)(void *state);    /* the card is idle by then */
};

struct cuda_engine {
    const struct cuda_client *client;
    uint64_t serial;
    struct nadir_search_queue queue;
};

bool runtime_cuda_open(struct nadir_session *session, const struct cuda_client *client);

/* Makes the queue's error the session's, and returns false. */
bool runtime_gpu_failed(struct nadir_session *session);

#endif
