/* Where one -o points, and the login for it. */
#ifndef NADIR_POOL_TRANSPORT_ENDPOINT_H
#define NADIR_POOL_TRANSPORT_ENDPOINT_H

#include "src/cli/options/options.h"

enum endpoint_kind {
    ENDPOINT_POOL,    /* Stratum */
    ENDPOINT_NODE,    /* JSON-RPC over HTTP */
    ENDPOINT_UNKNOWN, /* the URL has no scheme */
};

#define ETHEREUM_STRATUM "EthereumStratum/1.0.0"
#define ETH_PROXY "eth-proxy"

struct endpoint {
    enum endpoint_kind kind;
    bool tls;
    const char *dialect; /* the pool's, if the scheme names it; otherwise NULL */
    char *url;           /* without the login or the path, so fit to be logged */
    char *path;          /* with any query; it may hold a node provider's key */
    char *host;          /* an IPv6 address is in brackets */
    int port;
    char *user, *password;      /* empty if there is none */
    bool password_is_inherited; /* or the cookie file, from another node */
    const char *cookie_file;    /* NULL, or what takes their place on a node */
    long connect_seconds;
};

/* Leaves the password empty, as that depends on the other pools. No message repeats a secret, even
 * of a malformed URL. Call endpoint_free in either case. */
bool endpoint_parse(struct endpoint *endpoint, const struct pool_options *pool,
                    struct problem *problem);
/* False for a pool with a path, which Stratum has no use for. */
bool endpoint_uses_whole_url(const struct endpoint *endpoint, struct problem *problem);
/* Gives an endpoint of unknown kind the scheme of a pool or a node. */
void endpoint_settle(struct endpoint *endpoint, enum endpoint_kind kind);
void endpoint_set_password(struct endpoint *endpoint, const char *password);
/* Where a node's requests go, for free(). */
char *endpoint_request_url(const struct endpoint *endpoint);
void endpoint_free(struct endpoint *endpoint);

#endif
