/* ccminer's TCP API. */
#ifndef NADIR_MONITOR_API_H
#define NADIR_MONITOR_API_H

#include <uv.h>

#include "src/monitor/options.h"

struct api;
struct monitor_ops;

/* Returns NULL if -b 0 turned the API off. Trouble with the port is logged, and mining goes on.
 * `options` and `ops` must stay until api_close. */
struct api *api_open(uv_loop_t *loop, const struct api_options *options, struct monitor_ops *ops);

/* Takes NULL too. `ops` is not used again. The loop must run once more to free the rest. */
void api_close(struct api *api);

#endif
