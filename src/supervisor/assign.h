/* Keeping the workers supplied with nonces. */
#ifndef NADIR_SUPERVISOR_ASSIGN_H
#define NADIR_SUPERVISOR_ASSIGN_H

struct supervisor;

/* Cancels outdated work, tops up each worker that is running low, and frees the jobs that all are
 * done with. */
void feed_workers(struct supervisor *supervisor);

#endif
