/* For algos/kit/module.h: a job that is just the header, as 64-bit words. */
#include "algos/hash/header64.h"
#include "miner.h"

#ifndef JOB_NONCE_OFFSET
#define JOB_NONCE_OFFSET HEADER_NONCE_OFFSET
#endif

struct job {
    struct header64 header;
};

#ifndef __CUDACC__
static void prepare(struct job *job, const struct nadir_work *work) {
    header64_read(&job->header, work->header, JOB_NONCE_OFFSET);
}
#endif
