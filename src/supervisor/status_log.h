/* The log's regular lines on the devices. */
#ifndef NADIR_SUPERVISOR_STATUS_LOG_H
#define NADIR_SUPERVISOR_STATUS_LOG_H

struct supervisor;

/* Logs those that are due. */
void bulletin_tick(struct supervisor *supervisor, double now);

#endif
