#include "src/supervisor/run_state.h"

#include "compat/clock.h"

#define LAST_VERDICT_SECONDS 2.0
#define DISMISSAL_SECONDS 0.3

void run_stop(struct run_state *run, enum status status) {
    if (run->phase < RUN_STOPPING)
        *run = (struct run_state){RUN_STOPPING, status, seconds_now() + DISMISSAL_SECONDS};
}

void run_drain(struct run_state *run) {
    if (run->phase < RUN_DRAINING)
        *run = (struct run_state){RUN_DRAINING, STATUS_OK, seconds_now() + LAST_VERDICT_SECONDS};
}
