/* The payments that a template demands of its coinbase, besides the miner's own: those of Dash and
 * its forks to masternodes, superblocks and founders. */
#ifndef NADIR_PROTOCOL_PARTS_PAYMENTS_H
#define NADIR_PROTOCOL_PARTS_PAYMENTS_H

#include <jansson.h>

#include "src/base/memory.h"
#include "src/base/problem.h"

struct payments {
    struct bytes outputs; /* as serialised */
    size_t count;
    uint64_t total;
};

/* `scripts` maps addresses to their scripts in hex, which are empty where the node gave none.
 * Returns an address that must be paid and is not in there yet, or NULL. */
const char *payments_unknown_payee(const json_t *scripts, const json_t *template);

/* Returns false for any demand that nadir cannot meet. Free `outputs` in either case. */
bool payments_read(struct payments *payments, const json_t *scripts, json_t *template,
                   struct problem *problem);

#endif
