/* Turns an engine's outcome into reports. Nothing a device says is believed until the module's
 * reference hash agrees. A function that returns false leaves the reason in the session. */
#ifndef NADIR_WORKER_VERIFY_H
#define NADIR_WORKER_VERIFY_H

#include "src/worker/slices.h"

struct settler {
    struct session session;
    const struct backlog *backlog;
    struct slicer *slicer; /* NULL: batches go to the engine whole */
    void (*send)(struct settler *settler, struct report *report);
    _Atomic uint64_t job_id; /* of the last report; other threads read it */
    uint64_t best_score;     /* for exact_minimum; starts at UINT64_MAX */
    double rehash_seconds;   /* the CPU time that the last minimum took to check */
};

bool settle_needs_preparing(struct settler *settler, const struct assignment *batch);
bool settle_prepare(struct settler *settler, const struct assignment *batch);
bool settle_start(struct settler *settler, unsigned slot, const struct assignment *batch);
/* Waits for the batch and reports on it, using the slot again if a part needs another search. */
bool settle_finish(struct settler *settler, unsigned slot, const struct assignment *batch);

#endif
