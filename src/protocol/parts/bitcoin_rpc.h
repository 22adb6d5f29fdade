/* What the nodes of Bitcoin's descendants have in common, however they hand out work. */
#ifndef NADIR_PROTOCOL_PARTS_BITCOIN_RPC_H
#define NADIR_PROTOCOL_PARTS_BITCOIN_RPC_H

#include "src/protocol/core/message.h"
#include "src/protocol/core/node_protocol.h"

/* A protocol that uses these functions begins its `state` with this. */
struct bitcoin_node {
    bool address_checked;
    struct bytes script;      /* that pays the address; empty if the node gave none */
    const char *algo_to_name; /* on a node whose own choice among its algorithms is another */
};

void bitcoin_node_free(void *state);

/* getmininginfo gives the network's rate and, on a chain of several algorithms, the one that the
 * node makes work for by default. The second reader is for a work_method that can name another. */
struct rpc_request mining_info_ask(void);
bool mining_info_read(struct node_session *session, const json_t *info);
bool mining_info_read_naming_algo(struct node_session *session, const json_t *info);

/* A node that does not know the name it is given makes work for its own algorithm, in silence. */
bool template_is_for_algo(struct node_session *session, const json_t *template);

struct rpc_request validation_of(const char *address);
/* Serves as `prepare`: has the node check --coinbase-addr, if there is one, and give its script. */
struct node_step check_address(struct node_session *session);

/* Whether the reply means only that the node has not finished with another copy of the block. */
bool is_still_checking(const struct rpc_reply *reply, enum block_copy copy);

#endif
