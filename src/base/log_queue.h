/* Hands the log's lines to a thread that writes them, so that output which nobody reads holds up
 * nothing else. Until it is started, lines are written at once. */
#ifndef NADIR_BASE_LOG_QUEUE_H
#define NADIR_BASE_LOG_QUEUE_H

#include <stdbool.h>

#include "compat/system_log.h"

enum { TO_SYSLOG = -1 };

struct log_entry {
    int descriptor; /* or TO_SYSLOG */
    enum severity severity;
    char *text; /* on the heap; the queue frees it */
};

/* Call it after any fork that is to go on logging. A second call does nothing. */
void log_queue_start(void);

/* Whether so much is waiting that only vital lines should be added. */
bool log_queue_is_full(void);
void log_queue_add(struct log_entry entry);

/* Waits until all is written, or nothing has been for that long. False in the second case. */
bool log_queue_drain(double patience_seconds);

#endif
