/* Turns an engine's outcome into reports. Nothing a device says is believed until the module's
 * reference hash agrees. A function that returns false leaves the reason in the session. */
#ifndef NADIR_WORKER_VERIFY_H
#define NADIR_WORKER_VERIFY_H

#include "src/worker/slices.h"

struct verifier {
    struct session session;
    const struct backlog *backlog;
    struct slicer *slicer; /* NULL: batches go to the engine whole */
    void (*send)(struct verifier *verifier, struct report *report);
    _Atomic uint64_t job_id; /* of the last report; other threads read it */
    uint64_t best_score;     /* for exact_minimum; starts at UINT64_MAX */
    double rehash_seconds;   /* the CPU time that the last minimum took to check */
};

bool verify_start(struct verifier *verifier, unsigned slot, const struct assignment *batch);
/* Waits for the batch and reports on it, using the slot again if a part needs another search. */
bool verify_finish(struct verifier *verifier, unsigned slot, const struct assignment *batch);

#endif
