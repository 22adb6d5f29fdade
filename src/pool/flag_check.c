#include "src/pool/flag_check.h"

#include <string.h>

#include "src/pool/transport/proxy.h"
#include "src/pool/transport/tls.h"

/* What the members add up to. A URL without a scheme counts as a pool and as a node. */
struct census {
    bool any_pool, any_tls;
    bool gives_max_rate, uses_max_rate, gives_cookie, uses_cookie;
};

/* A disabled entry's flags are not mistakes. */
static struct census take_census(const struct options *options, const struct member *members) {
    struct census census = {0};
    for (unsigned i = 0; i < options->pool_count; i++) {
        const struct pool_options *pool = &options->pools[i];
        const struct endpoint *endpoint = &members[i].upstream.endpoint;
        const bool may_be_node = endpoint->kind != ENDPOINT_POOL;
        census.any_pool |= !pool->disabled && endpoint->kind != ENDPOINT_NODE;
        census.any_tls |= endpoint->tls;
        census.gives_max_rate |= !pool->disabled && pool->max_rate > 0;
        census.uses_max_rate |= may_be_node && pool->max_rate > 0;
        census.gives_cookie |= !pool->disabled && pool->cookie_file;
        census.uses_cookie |= may_be_node && pool->cookie_file;
    }
    return census;
}

static bool is_for_a_node(const struct options *options, const struct member *members,
                          const char *address) {
    for (const struct member *member = members; member < members + options->pool_count; member++)
        if (member->upstream.endpoint.kind != ENDPOINT_POOL && member->upstream.address &&
            strcmp(member->upstream.address, address) == 0)
            return true;
    return false;
}

/* An address that a pool has only inherited was for another entry, which is checked itself. */
static bool addresses_are_paid(const struct options *options, const struct member *members,
                               struct problem *problem) {
    bool any_node_pays = false;
    for (unsigned i = 0; i < options->pool_count; i++)
        any_node_pays |=
            members[i].upstream.endpoint.kind != ENDPOINT_POOL && members[i].upstream.address;
    for (unsigned i = 0; i < options->pool_count; i++) {
        const char *address = options->pools[i].coinbase_address;
        const bool is_common = address == options->common_address;
        if (address && !options->pools[i].disabled &&
            !(is_common ? any_node_pays : is_for_a_node(options, members, address)))
            return fail(problem,
                        "--coinbase-addr is for solo mining; a pool pays the wallet given with -u");
    }
    return true;
}

bool node_flags_are_used(const struct options *options, const struct member *members,
                         struct problem *problem) {
    const struct census census = take_census(options, members);
    if (census.gives_max_rate && !census.uses_max_rate)
        return fail(problem, "--max-rate needs a node: no pool tells the network's rate");
    if (census.gives_cookie && !census.uses_cookie)
        return fail(problem, "--cookie-file is for a node; a pool's login is given with -u and -p");
    return addresses_are_paid(options, members, problem);
}

bool flags_suit_members(const struct options *options, const struct member *members,
                        struct problem *problem) {
    const struct census census = take_census(options, members);
    const char *for_tls = options->cert           ? "--cert"
                          : options->tls_insecure ? "--tls-insecure"
                                                  : NULL;
    if ((for_tls || options->tls_fingerprint.given) && !census.any_tls)
        return fail(problem, "%s needs a stratum+ssl:// or https:// URL",
                    for_tls ? for_tls : "--tls-fingerprint");
    return node_flags_are_used(options, members, problem) &&
           (!census.any_tls || tls_check_options(options, problem)) &&
           proxy_announce(options, census.any_pool, problem);
}
