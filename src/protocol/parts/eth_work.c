#include "src/protocol/parts/eth_work.h"

#include "src/protocol/parts/dag_job.h"

enum work_field { WORK_HEADER, WORK_SEED, WORK_TARGET, WORK_HEIGHT };

/* Ethereum's difficulty is 2^256 / target, the number of hashes that a solution costs. */
#define DIFFICULTY_SCALE (0x1p48 / 0xffff)

struct job *eth_work_read_job(const struct algo *algo, json_t *work, uint64_t random,
                              struct problem *problem) {
    struct job *job = dag_job_new(algo, (struct nonce_prefix){0}, random);
    job->difficulty_scale = DIFFICULTY_SCALE;
    job->origin = json_incref(work);
    if (dag_job_read_header(job, json_array_get(work, WORK_HEADER), problem) &&
        dag_job_read_target(job, json_array_get(work, WORK_TARGET), problem) &&
        dag_job_read_epoch(job, algo, json_array_get(work, WORK_SEED),
                           json_array_get(work, WORK_HEIGHT), 16, problem))
        return job;
    job_free(job);
    return NULL;
}

json_t *eth_work_write_share(const struct job *job, const struct share *share) {
    const struct dag_share_text text = dag_share_text(job, share);
    return json_pack("[s+, s+, s+]", "0x", text.nonce, "0x", text.header, "0x", text.mix);
}
