/* A CPU engine cannot be interrupted, so its batch is searched in slices of under a millisecond,
 * and ends early when it is cancelled. One outcome stands for them all: the rehash and the report
 * are paid once a batch. */
#ifndef NADIR_WORKER_SLICES_H
#define NADIR_WORKER_SLICES_H

#include "src/module/session.h"
#include "src/worker/backlog.h"

enum { MAX_SLICED_HITS = 1024 };

/* Start with a struct of zeros. */
struct slicer {
    uint32_t size;
    atomic_uint crossings; /* counts entries into the engine and returns; odd during a slice */
    uint32_t hits[MAX_SLICED_HITS];
};

/* Lowers `nonces->count` to what was searched, if the backlog moves on from `generation`. */
bool search_in_slices(struct slicer *slicer, struct session *session, const struct nadir_work *work,
                      struct nonce_range *nonces, uint64_t bound, const struct backlog *backlog,
                      uint64_t generation, struct nadir_outcome *outcome);

#endif
