#include "algos/chain/tile.h"
#include "algos/hash/keccak.h"

#define STAGE_NAME sha3_256
#define STAGE_REFERENCE sha3_256
#define STAGE_MESSAGE_BYTES 32
#define STAGE_DIGEST_BYTES 32
#define KIT_TILE LANES64

LANE_FN void hash_tile(struct tile *tile) {
    v64 state[KECCAK_WORDS];
    tile_load64(tile, 0, state, tile->bytes / 8);
    sha3_256_words(state, tile->bytes / 8);
    tile_store64(tile, 0, state, STAGE_DIGEST_BYTES / 8);
}

#include "algos/chain/stage_module.h"
