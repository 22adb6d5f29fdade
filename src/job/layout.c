#include "src/job/layout.h"

#include <string.h>

#define STARTS_AS_BITCOIN .previous = HEADER_PREVIOUS, .coinbase = HEADER_MERKLE_ROOT
#define AS_BITCOIN \
    STARTS_AS_BITCOIN, .time = HEADER_TIME, .bits = HEADER_BITS, .nonce = HEADER_NONCE

static const struct header_layout layouts[] = {
    {"bitcoin", AS_BITCOIN, .bytes = HEADER_BYTES, .may_roll_version = true, .from_nodes = true},
    {"feathercoin", AS_BITCOIN, .bytes = HEADER_BYTES, .may_roll_version = true, .from_nodes = true,
     .unswapped_getwork = true},
    /* The hash overwrites half of the version, so rolling it would repeat work. */
    {"zr5", AS_BITCOIN, .bytes = HEADER_BYTES},
    {"phi2", AS_BITCOIN, .bytes = 144, .roots = HEADER_BYTES, .roots_bytes = 64,
     .roots_are_optional = true},
    {"lbry", STARTS_AS_BITCOIN, .bytes = 112, .roots = 68, .roots_bytes = 32, .time = 100,
     .bits = 104, .nonce = 108},
    {"decred", FAMILY_DECRED, .bytes = 180, .previous = HEADER_PREVIOUS, .bits = 116, .time = 136,
     .nonce = 140, .coinbase = 144},
    {"sia", FAMILY_SIA, .bytes = 80, .previous = 0, .nonce = 32, .coinbase = 36, .time = 40},
};

const struct header_layout *layout_of(const struct algo *algo) {
    const struct nadir_algo *module = &algo->module;
    for (size_t i = 0; i < sizeof layouts / sizeof layouts[0]; i++)
        if (strcmp(module->dialect, layouts[i].dialect) == 0 &&
            module->header_bytes == layouts[i].bytes && module->nonce_offset == layouts[i].nonce &&
            module->nonce_bytes == 4)
            return &layouts[i];
    return NULL;
}
