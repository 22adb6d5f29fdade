/* A block template (BIP 22 and 145) as a job, and a share of that job as a block. */
#ifndef NADIR_PROTOCOL_PARTS_TEMPLATE_JOB_H
#define NADIR_PROTOCOL_PARTS_TEMPLATE_JOB_H

#include <jansson.h>

#include "src/protocol/core/node_protocol.h"
#include "src/protocol/parts/coinbase_job.h"

/* It does not keep the template, whose hex is twice the block's size. */
struct template_job {
    struct coinbase_job base;
    struct bytes body; /* the block's bytes after its coinbase */
    size_t transaction_count;
    size_t witness_offset; /* in the coinbase; 0 without segwit */
    bool node_takes_proposals;
    json_t *shape; /* equal for jobs whose blocks are built in the same way */
};

/* `script` pays the miner, and `payee_scripts` is as payments.h describes it. */
struct node_step template_job_read(struct node_session *session, json_t *template,
                                   const struct bytes *script, const json_t *payee_scripts);

/* These return strings of hex. The coinbase has no witness. */
json_t *template_job_block(const struct job *job, const struct nonce_result *share);
json_t *template_job_coinbase(const struct job *job);

#endif
