/* getmininginfo, which Bitcoin's descendants have: the network's rate, and on a chain of several
 * algorithms the one that the node makes work for unless it is told another. */
#ifndef NADIR_PROTOCOL_PARTS_BITCOIN_RPC_H
#define NADIR_PROTOCOL_PARTS_BITCOIN_RPC_H

#include "src/protocol/core/node_protocol.h"

/* A mode's `survey`, and its `read_survey` where work_method can name an algorithm, or cannot. */
struct rpc_request mining_info_request(void);
bool mining_info_read(struct solo_setting *setting, const json_t *info, struct problem *problem);
bool mining_info_read_fixed(struct solo_setting *setting, const json_t *info,
                            struct problem *problem);

/* A node that does not know the name it is given makes work for its own algorithm, in silence. */
bool template_is_for_algo(const struct solo_setting *setting, const json_t *template,
                          struct problem *problem);

#endif
