/* The supervisor's side of a source: jobs and verdicts come in, and shares go out. */
#ifndef NADIR_SUPERVISOR_GROUP_H
#define NADIR_SUPERVISOR_GROUP_H

#include "src/job/source.h"

struct supervisor;

struct intake {
    struct sink sink;
    uint64_t source_serial; /* of the last job */
};

/* Before the source starts. */
void sink_open(struct supervisor *supervisor);
/* For each hit that a worker has found and rehashed. False if it is no share after all, as when the
 * target has tightened. */
bool sink_share(struct supervisor *supervisor, const struct share *share);
/* Stops reading the workers' reports while the source wants no more shares, and starts again. */
void sink_pace_workers(struct supervisor *supervisor);
/* Many times a second, while mining. */
void sink_tick(struct supervisor *supervisor, double now);

#endif
