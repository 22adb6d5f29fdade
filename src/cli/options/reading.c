#include "src/cli/options/reading.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "src/cli/options/pasted.h"

static struct pool_options blank_pool(void) {
    return (struct pool_options){.scan_time = UNSET,
                                 .time_limit = UNSET,
                                 .shares_limit = UNSET,
                                 .timeout = UNSET,
                                 .max_diff = UNSET,
                                 .max_rate = UNSET};
}

struct reading reading_start(struct options *options, struct problem *problem) {
    *options = (struct options){.retries = UNSET_RETRIES,
                                .retry_pause = UNSET,
                                .timeout = UNSET,
                                .scan_time = 10,
                                .max_restarts = 5,
                                .hang_timeout = 60,
                                .api_bind = {"127.0.0.1", DEFAULT_API_PORT},
                                .stats_average = 30,
                                .max_log_rate = 3};
    for (size_t i = 0; i < MAX_POOLS; i++)
        options->pools[i] = blank_pool();
    return (struct reading){.options = options, .problem = problem};
}

char *reading_keep(struct reading *reading, const char *text) {
    char *copy = allocated(strdup(text));
    bytes_append(&reading->options->texts, &copy, sizeof copy);
    return copy;
}

void reading_warn(struct reading *reading, const char *format, ...) {
    char text[sizeof(struct problem)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bytes_append(&reading->options->warnings, text, strlen(text) + 1);
}

static bool ignore(struct reading *reading, const struct flag *flag) {
    if (!reading->warned_of[flag - flags])
        reading_warn(reading, "--%s is ignored: %s", flag->name, flag->help);
    reading->warned_of[flag - flags] = true;
    return true;
}

bool reading_set(struct reading *reading, const struct flag *flag, const char *label,
                 const char *text, struct pool_options *pool) {
    if (!flag->parse)
        return ignore(reading, flag);
    char *owner = flag->of_pool ? (char *)pool : (char *)reading->options;
    struct problem wanted;
    char *value = text ? mend_value(flag, reading_keep(reading, text), &wanted) : NULL;
    if ((value || !text) && flag->parse(flag, value, owner + flag->field, &wanted))
        return true;
    if (!text || flag->secret != SECRET_NONE)
        return fail(reading->problem, "%s needs %s", label, wanted.text);
    return fail(reading->problem, "%s '%.100s': it needs %s", label, text, wanted.text);
}

struct pool_options *reading_add_pool(struct reading *reading) {
    struct options *options = reading->options;
    if (options->pool_count < MAX_POOLS)
        return &options->pools[options->pool_count++];
    fail(reading->problem, "there are more than %d pools, which is the limit", MAX_POOLS);
    return NULL;
}
