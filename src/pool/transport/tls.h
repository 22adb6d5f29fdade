/* Which certificates are trusted: --cert, --tls-fingerprint and --tls-insecure. */
#ifndef NADIR_POOL_TRANSPORT_TLS_H
#define NADIR_POOL_TRANSPORT_TLS_H

#include <curl/curl.h>

#include "src/base/problem.h"
#include "src/pool/transport/options.h"

/* Must outlive the handshake. */
struct tls_check {
    const struct tls_options *options;
    struct fingerprint shown; /* by the server */
};

/* False if --cert names no file of certificates. Warns of --tls-insecure. */
bool tls_check_options(const struct tls_options *options, struct problem *problem);

/* A certificate that is not trusted ends the handshake, so nothing is sent to its owner. */
void tls_configure(CURL *easy, struct tls_check *check, const struct tls_options *options);
/* Says why a certificate was refused, and which flags would admit it. */
void tls_explain(const struct tls_check *check, const char *failure, struct problem *problem);

#endif
