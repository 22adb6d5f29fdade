/* The proxy: `given` with -x, or if that is NULL, all_proxy or ALL_PROXY in the environment. */
#ifndef NADIR_POOL_TRANSPORT_PROXY_H
#define NADIR_POOL_TRANSPORT_PROXY_H

#include <curl/curl.h>

#include "src/base/problem.h"

/* Logs the proxy that will be used, without its login. False if it is malformed. */
bool proxy_announce(const char *given, bool for_stratum, struct problem *problem);

void proxy_configure(CURL *easy, const char *given, bool for_stratum);

#endif
