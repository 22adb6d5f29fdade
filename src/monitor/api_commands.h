/* The commands of the TCP API. */
#ifndef NADIR_MONITOR_API_COMMANDS_H
#define NADIR_MONITOR_API_COMMANDS_H

#include "src/monitor/api_request.h"
#include "src/monitor/snapshot.h"

/* Whether the request is a command that only reads, and need not wait for its line to end. */
bool api_is_query(const struct api_request *request);

/* Appends the reply with its zero byte, or nothing for an unknown command. Returns false if the
 * command was refused: control needs that access, and never comes over HTTP. */
bool api_answer(const struct api_request *request, enum access access, struct monitor_ops *ops,
                struct bytes *reply);

#endif
