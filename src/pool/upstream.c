#include "src/pool/upstream.h"

#include <inttypes.h>
#include <math.h>

#include "compat/clock.h"

/* A connection that gave work for this long is remade at once, and is no failed attempt. */
#define HEALTHY_SECONDS 5.0
#define FORGIVEN_SECONDS 600.0
#define LONGEST_BACK_OFF_SECONDS 60.0
#define LONGEST_HOLD_SECONDS 1800.0
enum { STEADY_ATTEMPTS = 5 };

static bool has_worked_for(const struct upstream *upstream, double seconds) {
    return upstream->working_since > 0 && seconds_now() - upstream->working_since >= seconds;
}

void upstream_note_work(struct upstream *upstream) {
    if (upstream->working_since == 0)
        upstream->working_since = seconds_now();
    upstream->down = false;
    upstream->misses = 0;
}

void upstream_note_acceptance(struct upstream *upstream) {
    if (has_worked_for(upstream, HEALTHY_SECONDS))
        upstream->failures = 0;
    if (has_worked_for(upstream, FORGIVEN_SECONDS))
        upstream->relapses = 0;
}

enum log_level upstream_failure_level(const struct upstream *upstream) {
    return upstream->down ? LOG_DEBUG : LOG_ERROR;
}

/* Doubles -R that many times, but not beyond `most`. */
static double doubled_pause(const struct upstream *upstream, double times, double most) {
    const double pause = (double)upstream->options.retry_pause;
    return fmax(pause, fmin(pause * exp2(times), most));
}

double upstream_back_off(const struct upstream *upstream) {
    return doubled_pause(upstream, (double)upstream->misses - STEADY_ATTEMPTS,
                         LONGEST_BACK_OFF_SECONDS);
}

/* True if the work had been going well. */
static bool end_work(struct upstream *upstream, bool fruitless) {
    const bool healthy = !fruitless && has_worked_for(upstream, HEALTHY_SECONDS);
    if (!fruitless)
        upstream_note_acceptance(upstream);
    upstream->working_since = 0;
    return healthy;
}

static bool uses_up_retries(struct upstream *upstream) {
    const struct options *options = &upstream->options;
    const int64_t retries = upstream->has_spares ? options->retries_with_spares : options->retries;
    return ++upstream->failures > retries && retries >= 0;
}

static double choose_pause(struct upstream *upstream) {
    const double pause = upstream_back_off(upstream);
    if (upstream->down)
        return pause;
    if (!uses_up_retries(upstream)) {
        log_line(LOG_WARNING, "...retry after %.0f seconds", pause);
        return pause;
    }
    log_line(LOG_ERROR, "...giving up after %" PRId64 " failed attempts (see -r)",
             upstream->failures);
    if (!upstream->has_spares)
        return -1;
    /* A pool that serves a job and then fails again would pass every probe, so it waits longer. */
    upstream->down = true;
    return fmax(pause, doubled_pause(upstream, 2.0 * upstream->relapses++, LONGEST_HOLD_SECONDS));
}

double upstream_retry(struct upstream *upstream, const char *reason, bool fruitless) {
    fail(&upstream->last_failure, "%s", reason);
    if (upstream->working_since > 0)
        upstream->disconnects++;
    else
        upstream->misses++;
    upstream->failed_at = seconds_now();
    upstream->pause = end_work(upstream, fruitless) ? 0 : choose_pause(upstream);
    return upstream->pause;
}

void upstream_note_second_login(struct upstream *upstream) {
    upstream->habits.logged_in_again = true;
    upstream->disconnects++;
    upstream->failures++;
    end_work(upstream, true);
}

void upstream_note_delay(struct upstream *upstream) {
    end_work(upstream, false);
    if (upstream->has_spares && uses_up_retries(upstream))
        upstream->down = true;
}
