/* The Stratum of KawPow's pools, in which each job brings its own target. Some Ethash pools speak
 * it too, without the height and the bits. */
#ifndef NADIR_PROTOCOL_PARTS_KAWPOW_STRATUM_H
#define NADIR_PROTOCOL_PARTS_KAWPOW_STRATUM_H

#include "src/protocol/parts/nonce_prefix.h"

struct kawpow_state {
    struct nonce_prefix prefix;
    uint8_t later_target[NADIR_HASH_BYTES]; /* one that came after the newest job; else zero */
};

extern const struct dialect kawpow_stratum;
/* Ethash's form has no greeting of its own: a session turns to it on seeing such a job. */
extern const struct dialect heightless_kawpow_stratum;

#endif
