/* getwork, which old coins have instead of getblocktemplate. The node builds the block, and pays
 * its own wallet. */
#ifndef NADIR_PROTOCOL_PARTS_GETWORK_H
#define NADIR_PROTOCOL_PARTS_GETWORK_H

#include "src/protocol/core/node_protocol.h"

/* Most nodes send the header with the bytes of each word reversed. Some send it as it is hashed. */
extern const struct node_protocol getwork_protocol, unswapped_getwork_protocol;

#endif
