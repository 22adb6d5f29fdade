/* eth_getWork and eth_submitWork, which Ethereum's nodes and eth-proxy pools have in common. */
#ifndef NADIR_PROTOCOL_PARTS_ETH_WORK_H
#define NADIR_PROTOCOL_PARTS_ETH_WORK_H

#include "src/job/job.h"

/* The job of [header, seed, target] and perhaps a height, or NULL. `random` is dag_job_new's. */
struct job *eth_work_read_job(const struct algo *algo, json_t *work, uint64_t random,
                              struct problem *problem);

/* The parameters of eth_submitWork. */
json_t *eth_work_write_share(const struct job *job, const struct share *share);

#endif
