/* The flags that say how every pool and node is reached. Strings are NULL unless given. */
#ifndef NADIR_POOL_TRANSPORT_OPTIONS_H
#define NADIR_POOL_TRANSPORT_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct fingerprint {
    bool given;
    uint8_t sha256[32];
};

struct tls_options {
    char *cert;
    struct fingerprint pin; /* --tls-fingerprint */
    bool insecure;
};

struct transport_options {
    char *proxy; /* as given, so it may hold a password, or lack a scheme */
    struct tls_options tls;
};

#endif
