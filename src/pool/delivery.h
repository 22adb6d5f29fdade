/* Sending one block to one node, again and again, until the node gives a verdict. */
#ifndef NADIR_POOL_DELIVERY_H
#define NADIR_POOL_DELIVERY_H

#include "src/pool/found_block.h"
#include "src/pool/transport/rpc_client.h"

/* Set the first group, zero the rest, and call delivery_start. */
struct delivery {
    const struct found_block *block;
    struct rpc_client *client;
    const char *address; /* the node's --coinbase-addr, or NULL */
    bool is_repeat;      /* the node may have had the block before */
    /* `rejection` is NULL for an accepted block. The handler must stop the delivery. */
    void (*on_verdict)(struct delivery *delivery, const char *rejection);

    /* A slow node may yet answer the first call, so that stays open while repeats are sent. Each
     * repeat replaces the one before. */
    struct rpc_call first, repeat;
    uv_timer_t *timer;
    double began, patience;
    bool told_of_delay;
    struct inquiry inquiry;
    struct problem reason; /* for a rejection, should the inquiry end in one */
};

void delivery_start(struct delivery *delivery, uv_loop_t *loop);
void delivery_stop(struct delivery *delivery);

#endif
