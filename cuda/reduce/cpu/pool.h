/* Threads that wait for numbered jobs. */
#ifndef NADIR_REDUCE_CPU_POOL_H
#define NADIR_REDUCE_CPU_POOL_H

#include <stdint.h>

enum { JOBS_PER_THREAD = 8 }; /* the most in one run */

struct pool;

/* `thread` is below the pool's size, and no two jobs that run at once share it. */
typedef void pool_job(void *context, unsigned thread, int64_t job);

/* `threads` includes the caller's. NULL if they cannot be had. */
struct pool *nadir_impl_pool_open(unsigned threads);

unsigned nadir_impl_pool_threads(const struct pool *pool);

/* Runs jobs 0 to count - 1, taking some itself, and returns when all are done. In a child
 * process, which has none of the threads, it takes them all. */
void nadir_impl_pool_run(struct pool *pool, pool_job *job, void *context, int64_t count);

void nadir_impl_pool_close(struct pool *pool);

#endif
