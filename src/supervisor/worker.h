/* The workers' lives. A failure costs one worker, which restarts after a growing pause and is
 * parked if that does not help. */
#ifndef NADIR_SUPERVISOR_WORKER_H
#define NADIR_SUPERVISOR_WORKER_H

#include "src/base/child.h"
#include "src/base/throttle.h"
#include "src/monitor/snapshot.h"
#include "src/supervisor/meter.h"
#include "src/worker/messages.h"

struct supervisor;

/* What ends with a worker's process. */
struct life {
    bool ready;
    unsigned preparing; /* how many threads are */
    uint64_t generation;
    uint64_t unfinished;                   /* nonces of that generation */
    uint64_t oldest_job_id, newest_job_id; /* of which it may still report a share */
    double switched_at;    /* when that generation began, until its first batch is in */
    double silent_seconds; /* for which it has owed a report */
    double mined_seconds;
    bool batch_is_wrong; /* the one whose results are coming in */
    unsigned wrong_in_a_row;

    double killed_at;       /* 0 unless it was */
    bool replaced;          /* it was killed through no fault of its own */
    bool lacks_memory;      /* for the work that it was given */
    bool hopeless;          /* another try would fail alike */
    struct problem failure; /* empty unless the cause is known */
};

struct worker {
    struct child process;
    struct report report;
    struct supervisor *supervisor;
    struct device *device;
    struct meter *meter;
    struct life life;

    double start_at;       /* when it has no process, and is not parked */
    int64_t restarts;      /* in a row */
    unsigned false_starts; /* since it was last ready */
    bool too_small;        /* for the pool's dataset, at its last try */
    bool parked, was_ready, told_of_starving;
    bool cooling; /* it rests for --max-temp: it is too hot, or its temperature is unknown */
    bool too_hot, told_of_lost_sensors;

    struct device_status status; /* its counts and sensors; a snapshot fills in the rest */
    uint64_t wrong_told;
    struct throttle error_rate_lines, sensor_lines;
    struct minima minima;
};

/* False, after a log line, if a process cannot be started. */
bool crew_start(struct supervisor *supervisor);
/* Restarts those that are due, and ends those that hang. `elapsed` is since the last call. */
void crew_tick(struct supervisor *supervisor, double now, double elapsed);
/* Starts every worker afresh, parked ones too. */
void crew_replace(struct supervisor *supervisor);
/* Gives the cards that were too small for the last pool's work another try. */
void crew_retry_small_cards(struct supervisor *supervisor);
bool crew_has_processes(const struct supervisor *supervisor);

/* Kills it; unless nadir is stopping, what follows is as after any failure. */
void worker_end(struct worker *worker);
/* The exit status when it is the cause. */
enum status worker_failure_status(const struct worker *worker);
enum device_state worker_state(const struct worker *worker);
/* All but the averages. */
struct device_status worker_status(const struct worker *worker, double now);
/* 0 unless it is at work. */
double worker_rate(const struct worker *worker, double now);

#endif
