#include "algos/dag/cuda_race.h"

#include <stdio.h>

#include "algos/dag/engine.h"
#include "algos/kit/clock.h"

enum { TRIALS = 3 };
#define TRIAL_SECONDS 0.02
/* Trials that take this long have little noise, and are not repeated. */
#define AMPLE_SECONDS 0.2
/* The usual shape is the one that `--selftest` checks, so it keeps its place in a close race. */
#define HEAD_START 1.01

struct race {
    struct cuda_search *search;
    const struct dag_search_job *job;
    uint64_t height;
    uint32_t checked_nonces;
    struct nadir_search_result expected;
};

static const struct nadir_search_result *run(const struct race *race, uint32_t count,
                                             uint64_t bound) {
    struct nadir_search_queue *queue = &race->search->queue;
    const struct nadir_search_range range = {.count = count, .bound = bound};
    return nadir_search_queue_start(queue, 0, &range, race->job) ? nadir_search_queue_wait(queue, 0)
                                                                 : NULL;
}

/* Half the nonces are hits, so their count depends on every hash. */
static bool agrees_with_usual(struct race *race) {
    const struct nadir_search_result *result = run(race, race->checked_nonces, UINT64_MAX / 2);
    if (!result)
        return false;
    if (race->search->shape == dag_shapes(race->search->table))
        race->expected = *result;
    const bool agrees = result->min_score == race->expected.min_score &&
                        result->min_offset == race->expected.min_offset &&
                        result->hit_count == race->expected.hit_count;
    struct nadir_gpu *gpu = &race->search->queue.gpu;
    if (!agrees)
        snprintf(gpu->error, sizeof gpu->error, "its results are not the usual shape's");
    return agrees;
}

/* Hashes a second, or 0 after a failure. */
static double rate_of(struct race *race, const struct dag_shape *shape) {
    if (!search_switch(race->search, race->height, shape) || !agrees_with_usual(race))
        return 0;
    uint32_t count = search_granule(race->search);
    double best = 0;
    double spent = 0;
    for (int trials = 0; trials < TRIALS && spent < AMPLE_SECONDS;) {
        const double start = kit_seconds_now();
        if (!run(race, count, 0))
            return 0;
        const double seconds = kit_seconds_now() - start;
        if (seconds < TRIAL_SECONDS && count <= NADIR_MAX_BATCH / 2) {
            count *= 2;
            continue;
        }
        trials++;
        spent += seconds;
        best = count / seconds > best ? count / seconds : best;
    }
    return best;
}

/* NULL if the usual shape fails. */
static const struct dag_shape *find_fastest(struct race *race, struct nadir_session *session) {
    const struct dag_shape *usual = dag_shapes(race->search->table);
    const double usual_rate = rate_of(race, usual);
    if (usual_rate == 0)
        return NULL;
    const struct dag_shape *fastest = usual;
    double best_ratio = HEAD_START;
    for (const struct dag_shape *rival = usual + 1; rival->name; rival++) {
        const double ratio = rate_of(race, rival) / usual_rate;
        if (ratio > 0)
            dag_announce(session, "shape %s runs at %.2f times the usual one's rate", rival->name,
                         ratio);
        else
            dag_announce(session, "shape %s is left out: %s", rival->name,
                         race->search->queue.gpu.error);
        if (ratio > best_ratio) {
            fastest = rival;
            best_ratio = ratio;
        }
    }
    return fastest;
}

bool race_shapes(struct cuda_search *search, uint64_t height, const struct dag_search_job *job,
                 struct nadir_session *session) {
    struct race race = {
        .search = search, .job = job, .height = height, .checked_nonces = search_granule(search)};
    const struct nadir_search_result uncollected = search->queue.results[0];
    const struct dag_shape *fastest = find_fastest(&race, session);
    search->queue.results[0] = uncollected;
    if (!fastest || !search_switch(search, height, fastest))
        return false;
    dag_announce(session, "mining with the %s shape", fastest->name);
    return true;
}
