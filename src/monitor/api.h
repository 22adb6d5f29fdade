/* ccminer's TCP API. */
#ifndef NADIR_MONITOR_API_H
#define NADIR_MONITOR_API_H

#include <uv.h>

#include "src/cli/options/options.h"

struct api;
struct overseer;

/* For mining, --demo and --benchmark. Returns NULL if -b 0 turned the API off. Trouble with the
 * port is logged, and mining goes on. `options` and `overseer` must stay until api_close. */
struct api *api_open(uv_loop_t *loop, const struct options *options, struct overseer *overseer);

/* Takes NULL too. The overseer is not called again; the loop must run once more to free the rest.
 */
void api_close(struct api *api);

#endif
