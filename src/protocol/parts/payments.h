/* The payments that a template demands of its coinbase, besides the miner's own: those of Dash and
 * its forks to masternodes, superblocks and founders. */
#ifndef NADIR_PROTOCOL_PARTS_PAYMENTS_H
#define NADIR_PROTOCOL_PARTS_PAYMENTS_H

#include "src/protocol/core/node_protocol.h"

struct payments {
    struct bytes outputs; /* as serialised */
    size_t count;
    uint64_t total;
};

/* A mode's `unknown_payee`. */
const char *payments_unknown_payee(const struct solo_setting *setting, const json_t *template);

/* False for any demand that nadir cannot meet. Free `outputs` in either case. */
bool payments_read(struct payments *payments, const struct solo_setting *setting, json_t *template,
                   struct work_fault *fault);

#endif
