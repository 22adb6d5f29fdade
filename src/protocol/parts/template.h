/* getblocktemplate (BIP 22 and 23), with which the miner builds the whole block. */
#ifndef NADIR_PROTOCOL_PARTS_TEMPLATE_H
#define NADIR_PROTOCOL_PARTS_TEMPLATE_H

#include "src/protocol/core/node_protocol.h"

extern const struct node_protocol template_protocol;

#endif
