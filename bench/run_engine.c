/* Runs one batch on one engine, in this process and with nothing before it, so that a profiler or a
 * simulator counts that batch alone. Prints the thread's CPU time a hash, in nanoseconds.
 *
 *   run-engine MODULE.so ENGINE COUNT
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "miner.h"
#include "tests/support/clock.h"

static bool run(const struct nadir_engine *engine, uint32_t count) {
    static const uint8_t header[NADIR_MAX_HEADER_BYTES];
    const struct nadir_work work = {.size = sizeof work, .header = header};
    const struct nadir_batch batch = {.size = sizeof batch, .work = &work, .count = count};
    struct nadir_session session = {.size = sizeof session, .engine = engine};
    struct nadir_outcome outcome = {.size = sizeof outcome};
    bool ran = engine->open(&session);
    const double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    ran = ran && engine->start(&session, 0, &batch) && engine->finish(&session, 0, &outcome);
    if (ran)
        printf("%.2f\n", 1e9 * (seconds_on(CLOCK_THREAD_CPUTIME_ID) - start) / count);
    else
        fprintf(stderr, "%s\n", session.error);
    engine->close(&session);
    return ran;
}

int main(int argc, char **argv) {
    const unsigned long long count = argc == 4 ? strtoull(argv[3], NULL, 10) : 0;
    if (count == 0 || count > NADIR_MAX_BATCH) {
        fputs("usage: run-engine MODULE.so ENGINE COUNT\n", stderr);
        return 1;
    }
    void *module = dlopen(argv[1], RTLD_NOW);
    const struct nadir_algo *algo = module ? dlsym(module, "nadir_module") : NULL;
    if (!algo) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    for (size_t i = 0; i < algo->engine_count; i++)
        if (algo->engines[i] && strcmp(algo->engines[i]->name, argv[2]) == 0)
            return !run(algo->engines[i], (uint32_t)count);
    fprintf(stderr, "%s has no engine %s\n", algo->name, argv[2]);
    return 1;
}
