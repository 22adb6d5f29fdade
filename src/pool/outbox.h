/* The found blocks that have no verdict yet, this run's and earlier ones'. Each is sent to its node
 * until that gives one, whether or not the node is being mined on, and to any other node that shows
 * itself to be on the same chain. Of those others, only an acceptance ends it. */
#ifndef NADIR_POOL_OUTBOX_H
#define NADIR_POOL_OUTBOX_H

#include "src/job/source.h"
#include "src/pool/upstream.h"
#include "src/protocol/core/node_protocol.h"

struct outbox;
struct recipient; /* a node, as the outbox knows it */

struct outbox *outbox_open(uv_loop_t *loop);
/* Remove every node first. */
void outbox_close(struct outbox *outbox);
/* Whether an earlier run has left a block for that node. */
bool outbox_has_block_for(const struct outbox *outbox, const struct endpoint *node);
/* Warns of the blocks whose nodes have not been added. */
void outbox_log_orphans(const struct outbox *outbox);
bool outbox_awaits_verdict(const struct outbox *outbox);

/* Starts to send it what earlier runs have left. The verdicts on this run's blocks go to `sink`. */
struct recipient *outbox_add_node(struct outbox *outbox, const struct upstream *node,
                                  struct sink *sink);
/* Its blocks stay saved, and count as unanswered. Takes NULL too. */
void outbox_remove_node(struct recipient *recipient);

/* Called after the verdict on any block that the node was sent. NULL ends that. */
typedef void verdict_handler(void *owner, const char *rejection);
void recipient_listen(struct recipient *recipient, verdict_handler *handler, void *owner);

/* Saves the block, unless it is a pool's mere share, and then sends it. */
void recipient_send(struct recipient *recipient, const struct solo_mode *mode,
                    const struct job *job, const struct share *share, bool is_block);
/* The node builds on that tip, so it is sent any whole block that does too. */
void recipient_note_tip(struct recipient *recipient, struct chain_tip tip);
/* How long ago it was first sent the newest block on that tip; less than 0 if none is waiting. */
double recipient_wait_on(const struct recipient *recipient, struct chain_tip tip);
/* Whether a block that this run found on the node is waiting. */
bool recipient_has_block(const struct recipient *recipient);

#endif
