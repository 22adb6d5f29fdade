#include "src/algo/choose.h"

#include <math.h>
#include <string.h>

#include "compat/clock.h"
#include "src/algo/features.h"
#include "src/algo/session.h"

enum { TRIALS = 3 };
/* Trials that take this long have little noise, and are not repeated. */
#define AMPLE_SECONDS 0.25

/* A CPU is timed by this thread's own time, which a busy machine does not stretch. A card's clock
 * rises with load and falls with heat, so its second round runs in the opposite order. */
static const struct method {
    double (*clock)(void);
    double trial_seconds;
    unsigned rounds;
} methods[] = {
    [NADIR_BACKEND_CPU] = {thread_cpu_seconds, 0.002, 1},
    [NADIR_BACKEND_CUDA] = {seconds_now, 0.01, 2},
};

bool engine_fits(const struct nadir_engine *engine, enum nadir_backend backend, const char *name) {
    return engine->backend == backend && cpu_has(engine->cpu_features) &&
           (!name || strcasecmp(name, engine->name) == 0);
}

bool rivals_list(struct rivals *rivals, const struct algo *algo, enum nadir_backend backend,
                 const char *name, struct problem *problem) {
    rivals->count = 0;
    for (size_t i = 0; i < algo->engine_count; i++)
        if (engine_fits(&algo->engines[i], backend, name))
            rivals->all[rivals->count++] = (struct rival){.engine = &algo->engines[i]};
    if (rivals->count == 0)
        fail(problem, "%s has no engine for this device", algo->module.name);
    return rivals->count > 0;
}

/* Raises `best_rate` to that of the best trial. */
static bool measure(struct session *session, double *best_rate) {
    const struct method *method = &methods[session->shared.engine->backend];
    const struct nadir_work work = known_work(session->algo);
    uint32_t count = session->shared.granule;
    if (session_needs_preparing(session, &work, 0, count) &&
        !session_prepare(session, &work, 0, count))
        return false;
    double spent = 0;
    for (int trials = 0; trials < TRIALS && spent < AMPLE_SECONDS;) {
        struct nadir_outcome outcome;
        const double start = method->clock();
        if (!session_search(session, &work, 0, count, 0, &outcome))
            return false;
        const double seconds = method->clock() - start;
        if (seconds < method->trial_seconds && count <= NADIR_MAX_BATCH / 2) {
            count *= 2;
            continue;
        }
        trials++;
        spent += seconds;
        *best_rate = fmax(*best_rate, count / seconds);
    }
    return true;
}

static void time_rival(struct rival *rival, const struct algo *algo, int device) {
    if (*rival->failure.text)
        return;
    struct session session;
    const bool opened = session_open(&session, algo, rival->engine, device);
    const bool measured = opened && measure(&session, &rival->rate);
    if (opened)
        session_close(&session);
    if (!measured) {
        rival->rate = 0;
        fail(&rival->failure, "%s", *session.problem.text ? session.problem.text : "it failed");
    }
}

const struct nadir_engine *rivals_race(struct rivals *rivals, const struct algo *algo, int device,
                                       struct problem *problem) {
    struct rival *all = rivals->all;
    for (unsigned round = 0; round < methods[all->engine->backend].rounds; round++)
        for (size_t i = 0; i < rivals->count; i++)
            time_rival(&all[round % 2 ? rivals->count - 1 - i : i], algo, device);
    const struct rival *fastest = all;
    for (size_t i = 1; i < rivals->count; i++)
        if (all[i].rate > fastest->rate)
            fastest = &all[i];
    if (fastest->rate > 0)
        return fastest->engine;
    *problem = fastest->failure;
    return NULL;
}

const struct nadir_engine *choose_engine(const struct algo *algo, enum nadir_backend backend,
                                         const char *name, struct problem *problem) {
    struct rivals rivals;
    if (!rivals_list(&rivals, algo, backend, name, problem))
        return NULL;
    if (rivals.count == 1)
        return rivals.all->engine;
    const struct nadir_engine *fastest = rivals_race(&rivals, algo, 0, problem);
    for (size_t i = 0; i < rivals.count; i++)
        if (*rivals.all[i].failure.text) {
            *problem = rivals.all[i].failure;
            return NULL;
        }
    return fastest;
}
