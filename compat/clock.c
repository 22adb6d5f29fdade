#include "compat/clock.h"

#include <time.h>
#include <uv.h>

double seconds_now(void) { return (double)uv_hrtime() / 1e9; }

double thread_cpu_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}
