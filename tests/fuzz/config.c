/* An input is a config file, after any flags, each of which ends in a zero byte. */
#include <stdlib.h>
#include <string.h>

#include "src/base/text_file.h"
#include "src/cli/options/parse.h"
#include "src/cli/options/reader.h"

enum { MAX_WORDS = 32 };

static void check(const struct options *options) {
    if (options->pool_list.count > MAX_POOLS || options->pool_list.policy.retry.pause < 1)
        abort();
    for (const struct pool_config *pool = options->pool_list.pools;
         pool < options->pool_list.pools + options->pool_list.count; pool++)
        if (!pool->url || pool->timeout < 1 || pool->scan_time < 1 || pool->limits.seconds < 0 ||
            pool->limits.shares < 0 || !(pool->max_diff >= 0) || !(pool->max_rate >= 0))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *words[MAX_WORDS] = {NULL};
    int count = 1;
    for (const uint8_t *end; count < MAX_WORDS && size > 0 && *data != 0xff && *data != 0xfe &&
                             (end = memchr(data, 0, size));) {
        words[count++] = allocated(strdup((const char *)data));
        size -= (size_t)(end + 1 - data);
        data = end + 1;
    }
    struct options options;
    struct problem problem;
    struct options_reader reader = reader_start(&options, &problem);
    if (read_command_line(&reader, count, words) &&
        read_config(&reader, "input", text_file_decode("input", data, size, &problem)) &&
        apply_defaults(&reader))
        check(&options);
    options_free(&options);
    while (count > 0)
        free(words[--count]);
    return 0;
}
