/* -x, and all_proxy or ALL_PROXY in the environment. */
#ifndef NADIR_POOL_TRANSPORT_PROXY_H
#define NADIR_POOL_TRANSPORT_PROXY_H

#include <curl/curl.h>

#include "src/cli/options/options.h"

/* Logs the proxy that will be used, without its login. False if it is malformed. */
bool proxy_announce(const struct options *options, bool for_stratum, struct problem *problem);

void proxy_configure(CURL *easy, const struct options *options, bool for_stratum);

#endif
