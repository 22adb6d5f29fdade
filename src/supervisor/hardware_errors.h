/* Counts and logs the results of one device that the CPU has found to be wrong. */
#ifndef NADIR_SUPERVISOR_HARDWARE_ERRORS_H
#define NADIR_SUPERVISOR_HARDWARE_ERRORS_H

#include "src/base/throttle.h"
#include "src/devices/plan.h"

/* A struct of zeros is one that has seen no batch. */
struct hardware_errors {
    uint64_t checked, wrong; /* batches */
    unsigned wrong_in_a_row;
    bool batch_is_wrong; /* the one whose results are coming in */
    uint64_t wrong_when_logged;
    struct throttle rate_lines;
};

void errors_note_wrong_result(struct hardware_errors *errors, const struct device *device,
                              uint64_t nonce);
/* Returns true if all of the batch's results were right. */
bool errors_end_batch(struct hardware_errors *errors, const struct device *device);
/* The counts go on, but a new process has made no error yet. */
void errors_note_restart(struct hardware_errors *errors);

/* Logs the device's error rate, if it has erred since the last such line and that is old enough. */
void errors_log_rate(struct hardware_errors *errors, const struct device *device);

#endif
