/* -B. The child keeps its folder and its output, so relative paths and redirections work. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "src/base/log.h"
#include "src/cli/commands/commands.h"
#include "src/supervisor/signals.h"

bool detach_if_asked(const struct options *options) {
    if (!options->background)
        return true;
    if (daemon(true, true) != 0)
        return refuse("cannot go into the background: %s", strerror(errno));
    signals_install(); /* a child inherits no timers */
    return true;
}
