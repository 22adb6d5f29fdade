/* The transaction that pays a block's reward (BIP 34 and 141, and Dash's DIP 4). */
#ifndef NADIR_PROTOCOL_PARTS_COINBASE_H
#define NADIR_PROTOCOL_PARTS_COINBASE_H

#include "src/protocol/parts/coinbase_job.h"
#include "src/protocol/parts/payments.h"

struct coinbase_terms {
    const struct bytes *script; /* that pays the miner */
    uint64_t reward;            /* the miner's own part */
    uint64_t tag;               /* random, so that rigs with one address hash different work */
    struct payments payments;
    struct bytes commitment; /* to the witnesses; empty without segwit */
    struct bytes payload;    /* empty outside Dash's family */
};

void coinbase_terms_free(struct coinbase_terms *terms);

/* Gives a job that has its height a coinbase in the form that the merkle tree holds, which is
 * without a witness. Returns where one would go. */
size_t coinbase_build(struct coinbase_job *job, const struct coinbase_terms *terms);

/* Appends the form that a block holds. A `witness_offset` of 0 is for none. */
void coinbase_write(struct bytes *block, const struct coinbase_job *job, struct roll roll,
                    size_t witness_offset);

#endif
