/* What a client of the TCP API sent, and what its address lets it do. */
#ifndef NADIR_MONITOR_API_REQUEST_H
#define NADIR_MONITOR_API_REQUEST_H

#include "src/monitor/options.h"

/* Less than any TCP segment holds, so that a longer first line never passes for a whole request. */
enum { MAX_REQUEST_BYTES = 512 };

struct api_request {
    char command[MAX_REQUEST_BYTES + 1];  /* empty if the request is malformed */
    char argument[MAX_REQUEST_BYTES + 1]; /* empty if there is none */
    bool is_http;
    bool is_whole; /* its line has ended, or is too long; some clients never end theirs */
};

/* Only the first line counts, so the body of a browser's request is never taken for a command. */
void request_parse(struct api_request *request, const char *data, size_t length);

enum access { ACCESS_NONE, ACCESS_READ, ACCESS_CONTROL };

/* `address` is IPv4, in host byte order. */
enum access access_of(const struct api_options *options, uint32_t address);

#endif
