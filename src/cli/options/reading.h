/* Options while they are being read: first the command line, then the config file. */
#ifndef NADIR_CLI_OPTIONS_READING_H
#define NADIR_CLI_OPTIONS_READING_H

#include "src/cli/options/flags.h"

/* A number that nothing has set, so that its default can depend on other flags. */
enum { UNSET = -1, UNSET_RETRIES = -2 };

struct reading {
    struct options *options;
    struct problem *problem;
    struct pool_options shared_login; /* where inheritance starts: the top level of the file */
    bool has_url_flag;
    bool on_command_line[MAX_FLAGS], warned_of[MAX_FLAGS];
};

/* Sets the defaults that depend on nothing. */
struct reading reading_start(struct options *options, struct problem *problem);

/* A copy that lives as long as the options. */
char *reading_keep(struct reading *reading, const char *text);
__attribute__((format(printf, 2, 3))) void reading_warn(struct reading *reading, const char *format,
                                                        ...);

/* Stores `text` (NULL for a switch) in the options, or in `pool` for a flag of a pool. `label` is
 * what a message calls the flag. */
bool reading_set(struct reading *reading, const struct flag *flag, const char *label,
                 const char *text, struct pool_options *pool);

/* Counts the next place in the options' pools as taken, or returns NULL if there is none. */
struct pool_options *reading_add_pool(struct reading *reading);

#endif
