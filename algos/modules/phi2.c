#include <string.h>

#include "algos/chain/module.h"

enum { PLAIN_BYTES = 80, ROOTS_BYTES = 64 };

/* The state root and the UTXO root follow the nonce, and are hashed unless they are all zeros. */
static size_t with_roots_if_any(uint8_t *header) {
    static const uint8_t zeros[ROOTS_BYTES];
    return PLAIN_BYTES + (memcmp(header + PLAIN_BYTES, zeros, ROOTS_BYTES) ? ROOTS_BYTES : 0);
}

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "cubehash512 halves:lyra2re jh512 gost512|echo512+echo512 skein512 fold32",
    .branch_mask = 0x01,
    .header_bytes = PLAIN_BYTES + ROOTS_BYTES,
    .adjust_header = with_roots_if_any,
};

static const struct nadir_known_answer known_answer = {
    .header = "ba895cf349ad72276aa7d6dbe3da3ecc052dcf2d4b2a2378ed9775ffb4261def473d82e68d54d4d9"
              "bd450d1ffca1392148eb969abf4140d876f89fe1c83a6248c88aaec473b5c9b455bec28caef30ef5"
              "308d39bcaa2ff2f8372b6d095b7ef91564998e2232b85cac55040f861ad795842ba0f66708fadb75"
              "41c095c8ac6809ef07bb850681627ef3af0dd0c2d3313813",
    .hash = "35089639a2e5e941137cb8de3ec6637481bbb53f4aeccc2ad51cff27fd69fde1",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "phi2",
    .difficulty_factor = 256,
    .header_bytes = PLAIN_BYTES + ROOTS_BYTES,
    .short_header_bytes = PLAIN_BYTES,
    .nonce_offset = 76,
    .dialect = "phi2",
    .known_answer = &known_answer,
};
