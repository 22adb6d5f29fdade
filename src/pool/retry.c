#include "src/pool/retry.h"

#include <inttypes.h>
#include <math.h>

/* A connection that gave work for this long is made again at once, and is no failed attempt. */
#define HEALTHY_SECONDS 5.0
#define FORGIVEN_SECONDS 600.0
#define LONGEST_BACK_OFF_SECONDS 60.0
#define LONGEST_HOLD_SECONDS 1800.0
enum { STEADY_ATTEMPTS = 5 };

static bool has_worked_for(const struct retry *retry, double seconds, double now) {
    return retry->working_since > 0 && now - retry->working_since >= seconds;
}

void retry_note_work(struct retry *retry, double now) {
    if (retry->working_since == 0)
        retry->working_since = now;
    retry->down = false;
    retry->misses = 0;
}

void retry_note_acceptance(struct retry *retry, double now) {
    if (has_worked_for(retry, HEALTHY_SECONDS, now))
        retry->failures = 0;
    if (has_worked_for(retry, FORGIVEN_SECONDS, now))
        retry->relapses = 0;
}

enum log_level retry_log_level(const struct retry *retry) {
    return retry->down ? LOG_DEBUG : LOG_ERROR;
}

/* Doubles -R that many times, but not beyond `most`. */
static double doubled_pause(const struct retry *retry, double times, double most) {
    const double pause = (double)retry->policy->pause;
    return fmax(pause, fmin(pause * exp2(times), most));
}

static double usual_pause(const struct retry *retry) {
    return doubled_pause(retry, (double)retry->misses - STEADY_ATTEMPTS, LONGEST_BACK_OFF_SECONDS);
}

/* Returns true if the work had been going well. */
static bool end_work(struct retry *retry, bool fruitless, double now) {
    const bool healthy = !fruitless && has_worked_for(retry, HEALTHY_SECONDS, now);
    if (!fruitless)
        retry_note_acceptance(retry, now);
    retry->working_since = 0;
    return healthy;
}

static bool uses_up_retries(struct retry *retry) {
    const struct retry_policy *policy = retry->policy;
    const int64_t retries = retry->has_backups ? policy->retries_with_backups : policy->retries;
    return ++retry->failures > retries && retries >= 0;
}

static double choose_pause(struct retry *retry) {
    const double pause = usual_pause(retry);
    if (retry->down)
        return pause;
    if (!uses_up_retries(retry)) {
        log_line(LOG_WARNING, "...retry after %.0f seconds", pause);
        return pause;
    }
    log_line(LOG_ERROR, "...giving up after %" PRId64 " failed attempts (see -r)", retry->failures);
    if (!retry->has_backups)
        return -1;
    /* A pool that serves a job and then fails would win its place back each time, so it waits
     * longer every time that it goes down again. */
    retry->down = true;
    return fmax(pause, doubled_pause(retry, 2.0 * retry->relapses++, LONGEST_HOLD_SECONDS));
}

double retry_after_failure(struct retry *retry, const char *reason, bool fruitless, double now) {
    fail(&retry->last_failure, "%s", reason);
    if (retry->working_since > 0)
        retry->disconnects++;
    else
        retry->misses++;
    retry->failed_at = now;
    retry->pause = end_work(retry, fruitless, now) ? 0 : choose_pause(retry);
    return retry->pause;
}

void retry_note_second_login(struct retry *retry) {
    retry->disconnects++;
    retry->failures++;
    retry->working_since = 0;
}

void retry_note_delay(struct retry *retry, double now) {
    end_work(retry, false, now);
    if (retry->has_backups && uses_up_retries(retry))
        retry->down = true;
}

bool retry_is_held_back(const struct retry *retry, double now) {
    const double usual = usual_pause(retry);
    return retry->down && retry->pause > usual && now - retry->failed_at >= usual;
}

void retry_note_close(struct retry *retry) { retry->working_since = retry->pause = 0; }

void retry_forgive(struct retry *retry) {
    retry->down = false;
    retry->failures = 0;
}
