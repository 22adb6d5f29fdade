/* What the HTTP server answers. */
#ifndef NADIR_MONITOR_ROUTES_H
#define NADIR_MONITOR_ROUTES_H

#include <microhttpd.h>

#include "src/monitor/snapshot.h"

struct site {
    struct monitor_ops *ops;
    bool is_on_loopback;
};

enum MHD_Result routes_answer(const struct site *site, struct MHD_Connection *connection,
                              const char *method, const char *path);

#endif
