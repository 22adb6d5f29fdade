/* Where a chain's header has the fields that pools and nodes supply. A module's `dialect` picks
 * one. Numbers in a header are little-endian, as on every CPU that nadir builds for. */
#ifndef NADIR_JOB_LAYOUT_H
#define NADIR_JOB_LAYOUT_H

#include "src/algo/algo.h"

/* Bitcoin's header. */
enum {
    HEADER_VERSION = 0,
    HEADER_PREVIOUS = 4,
    HEADER_MERKLE_ROOT = 36,
    HEADER_TIME = 68,
    HEADER_BITS = 72,
    HEADER_NONCE = 76,
    HEADER_BYTES = 80,
};

/* Decred and Sia pools finish the merkle root themselves, and the extranonce is in the header. */
enum header_family { FAMILY_BITCOIN, FAMILY_DECRED, FAMILY_SIA };

struct header_layout {
    const char *dialect;
    enum header_family family;
    uint32_t bytes;
    /* Offsets. `coinbase` is where the merkle root goes, or outside FAMILY_BITCOIN the coinbase. */
    uint32_t previous, coinbase, time, nonce;
    uint32_t bits; /* 0: none */

    /* Further roots, which mining.notify has as one more parameter after the previous hash. */
    uint32_t roots, roots_bytes;
    bool roots_are_optional;

    bool may_roll_version;
    bool from_nodes;        /* getblocktemplate and getwork supply all of it */
    bool unswapped_getwork; /* `data` is the header as hashed */
};

/* NULL if the dialect is none of these, or the module's header does not have its shape. */
const struct header_layout *layout_of(const struct algo *algo);

#endif
