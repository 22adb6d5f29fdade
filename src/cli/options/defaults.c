#include "src/cli/options/defaults.h"

#include <math.h>
#include <string.h>

#include "src/base/url.h"

#define DEFAULT(field, value) ((field) = (field) == UNSET ? (value) : (field))

bool is_node_url(const char *url) {
    return strncasecmp(url, "http://", 7) == 0 || strncasecmp(url, "https://", 8) == 0;
}

static char *first_of(char *own, char *inherited) { return own ? own : inherited; }

static void use_unless_given(struct reading *reading, char **field, const char *in_url,
                             const char *part) {
    if (in_url && !*field)
        *field = reading_keep(reading, in_url);
    else if (in_url && strcmp(*field, in_url) != 0)
        reading_warn(reading, "The %s in a pool's URL is overridden by --%s", part, part);
}

static void inherit_logins(struct reading *reading) {
    struct options *options = reading->options;
    struct pool_options last = reading->shared_login;
    char *wallet = last.user; /* a node's own user is none, and would pay nobody */
    options->common_password = last.password;
    for (unsigned i = 0; i < options->pool_count; i++) {
        struct pool_options *pool = &options->pools[i];
        struct url login;
        url_parse(&login, pool->url);
        use_unless_given(reading, &pool->user, login.user, "user");
        use_unless_given(reading, &pool->password, login.password, "pass");
        url_free(&login);
        const bool is_node = is_node_url(pool->url);
        if (pool->user && (!is_node || pool->user_is_common))
            wallet = pool->user;
        last.user = first_of(pool->user, last.user);
        pool->user = is_node ? last.user : wallet;
        last.cookie_file = first_of(pool->cookie_file, last.cookie_file);
        if (!pool->password)
            pool->cookie_file = last.cookie_file;
    }
}

static void inherit_addresses(struct reading *reading) {
    struct options *options = reading->options;
    char *address = NULL;
    for (unsigned i = options->pool_count; i-- > 0;) {
        options->pools[i].later_address = address;
        char *own = options->pools[i].coinbase_address;
        address = own && strcasecmp(own, NO_COINBASE_ADDRESS) != 0 ? own : address;
    }
    address = options->common_address = reading->shared_login.coinbase_address;
    for (unsigned i = 0; i < options->pool_count; i++) {
        struct pool_options *pool = &options->pools[i];
        pool->coinbase_address = address = first_of(pool->coinbase_address, address);
        if (address && strcasecmp(address, NO_COINBASE_ADDRESS) == 0)
            pool->coinbase_address = pool->later_address = NULL;
    }
}

static void inherit_limits(struct pool_options *pool, const struct options *options,
                           bool has_spares) {
    pool->algo = pool->algo ? pool->algo : options->algo;
    DEFAULT(pool->scan_time, options->scan_time);
    DEFAULT(pool->time_limit, options->time_limit);
    DEFAULT(pool->shares_limit, options->shares_limit);
    DEFAULT(pool->max_diff, options->max_diff);
    DEFAULT(pool->max_rate, options->max_rate);
    DEFAULT(pool->timeout, options->timeout);
    pool->connect_timeout = pool->timeout;
    DEFAULT(pool->connect_timeout, has_spares ? 60 : 300);
    DEFAULT(pool->timeout, 300);
}

static void clear_unset_limits(struct options *options) {
    double *const limits[] = {&options->max_temp,    &options->resume_temp, &options->max_diff,
                              &options->resume_diff, &options->max_rate,    &options->resume_rate};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        DEFAULT(*limits[i], 0);
    DEFAULT(options->time_limit, 0);
    DEFAULT(options->shares_limit, 0);
}

static bool check_resume_limit(struct reading *reading, const char *what, double resume,
                               double limit) {
    return resume <= limit ||
           fail(reading->problem, "--resume-%s needs a --max-%s above it", what, what);
}

static bool check_resume_limits(struct reading *reading) {
    const struct options *options = reading->options;
    double max_diff = options->max_diff;
    double max_rate = options->max_rate;
    for (unsigned i = 0; i < options->pool_count; i++) {
        max_diff = fmax(max_diff, options->pools[i].max_diff);
        max_rate = fmax(max_rate, options->pools[i].max_rate);
    }
    return check_resume_limit(reading, "temp", options->resume_temp, options->max_temp) &&
           check_resume_limit(reading, "diff", options->resume_diff, max_diff) &&
           check_resume_limit(reading, "rate", options->resume_rate, max_rate);
}

bool apply_defaults(struct reading *reading) {
    struct options *options = reading->options;
    const struct pool_options *first = NULL;
    bool has_spares = false;
    for (unsigned i = 0; i < options->pool_count; i++) {
        has_spares |= first && !options->pools[i].disabled;
        first = first || options->pools[i].disabled ? first : &options->pools[i];
    }
    clear_unset_limits(options);
    inherit_logins(reading);
    inherit_addresses(reading);
    for (unsigned i = 0; i < options->pool_count; i++)
        inherit_limits(&options->pools[i], options, has_spares);
    if (options->command != COMMAND_HELP && !check_resume_limits(reading))
        return false;
    options->retries_with_spares = options->retries == UNSET_RETRIES ? 1 : options->retries;
    if (options->retries == UNSET_RETRIES)
        options->retries = has_spares ? options->retries_with_spares : -1;
    DEFAULT(options->retry_pause, has_spares ? 5 : 30);
    DEFAULT(options->timeout, 300);
    if (options->api_allow.opens_bind && strcmp(options->api_bind.host, "127.0.0.1") == 0)
        strcpy(options->api_bind.host, "0.0.0.0");

    if (options->command == COMMAND_BENCHMARK && first && !options->algo)
        options->algo = first->algo;
    if (options->command != COMMAND_MINE && options->command != COMMAND_CHECK_POOL)
        return true;
    if (first)
        options->algo = first->algo;
    return first || options->pool_count == 0 || fail(reading->problem, "every pool is disabled");
}
