#include "src/supervisor/hardware_errors.h"

#include <inttypes.h>

#include "src/base/log.h"

#define FIRST_RATE_LINE_GAP_SECONDS 3.0
enum { RESULTS_LOGGED = 3 /* between two lines with the error rate */ };

void errors_log_rate(struct hardware_errors *errors, const struct device *device) {
    if (errors->wrong == errors->wrong_when_logged ||
        !throttle_allows(&errors->rate_lines, FIRST_RATE_LINE_GAP_SECONDS))
        return;
    errors->wrong_when_logged = errors->wrong;
    log_line(LOG_WARNING,
             "%s computes wrongly: %" PRIu64 " of %" PRIu64
             " batches (%.3g%%); no wrong share is sent. Is it overclocked?",
             device->place, errors->wrong, errors->checked,
             100.0 * (double)errors->wrong / (double)errors->checked);
}

void errors_note_wrong_result(struct hardware_errors *errors, const struct device *device,
                              uint64_t nonce) {
    if (!errors->batch_is_wrong && errors->wrong - errors->wrong_when_logged < RESULTS_LOGGED)
        log_line(LOG_WARNING, "%s: result for %08" PRIx64 " does not validate on CPU!",
                 device->label, nonce);
    errors->batch_is_wrong = true;
}

bool errors_end_batch(struct hardware_errors *errors, const struct device *device) {
    const bool was_wrong = errors->batch_is_wrong;
    errors->checked++;
    errors->wrong += was_wrong;
    errors->wrong_in_a_row = was_wrong ? errors->wrong_in_a_row + 1 : 0;
    errors->batch_is_wrong = false;
    if (errors->wrong_when_logged == 0) /* the first error is told at once */
        errors_log_rate(errors, device);
    return !was_wrong;
}

void errors_note_restart(struct hardware_errors *errors) {
    errors->wrong_in_a_row = 0;
    errors->batch_is_wrong = false;
}
