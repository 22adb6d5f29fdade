/* What the supervisor's files share. */
#ifndef NADIR_SUPERVISOR_STATE_H
#define NADIR_SUPERVISOR_STATE_H

#include "src/devices/sensor_watch.h"
#include "src/supervisor/dispatcher.h"
#include "src/supervisor/group.h"
#include "src/supervisor/history.h"
#include "src/supervisor/supervisor.h"
#include "src/supervisor/worker.h"

/* DRAINING: the time is up, and the last shares wait for their verdicts. */
enum phase { STARTING, MINING, DRAINING, STOPPING };

struct supervisor {
    struct intake intake; /* first, so that a sink is also its supervisor */
    const struct options *options;
    struct source *source;
    struct scoreboard *board;
    struct dispatcher dispatcher;
    struct worker workers[MAX_GPU_WORKERS], *workers_end;

    uv_loop_t loop;
    uv_timer_t tick;
    uv_prepare_t before_wait;
    uv_async_t interrupt;

    enum phase phase;
    enum status status;
    double started, last_tick, phase_deadline, hashing_since;
    double waited; /* seconds without a job */
    double next_rate_log, next_sensor_log;
    uint64_t exhausted_job_id;

    /* What the averages span: the present algorithm, from its first batch. */
    struct span {
        double since; /* 0 before that batch */
        struct share_counts shares_before;
    } span;
    struct history history;
    struct sensor_watch *sensors;
    bool told_of_no_sensors;
    struct overseer overseer;
    struct snapshot snapshot;
};

#define FOR_EACH_WORKER(each, supervisor)                                                    \
    for (struct worker * (each) = (supervisor)->workers; (each) < (supervisor)->workers_end; \
         (each)++)

/* The workers and the source are wound up from the loop, as a caller may still be using them. */
void supervisor_stop(struct supervisor *supervisor, enum status status);
/* Stops hashing, and exits with status 0 once the last shares have their verdicts. */
void supervisor_drain(struct supervisor *supervisor);
/* Drops the jobs and restarts the workers, unless they run that algorithm already. `algo` must
 * outlast the run. */
void supervisor_use_algo(struct supervisor *supervisor, const struct algo *algo);

#endif
