#include "algos/chain/tile.h"
#include "algos/hash/keccak.h"

#define STAGE_NAME keccak256
#define STAGE_REFERENCE keccak256
#define STAGE_DIGEST_BYTES 32
#define STAGE_MESSAGE_BYTES 32
#define STAGE_HEADER_BYTES 0
#define KIT_TILE LANES64

LANE_FN void hash_tile(struct tile *tile) {
    v64 state[KECCAK_WORDS];
    tile_load64(tile, 0, state, STAGE_MESSAGE_BYTES / 8);
    keccak_words(state, STAGE_MESSAGE_BYTES / 8, STAGE_DIGEST_BYTES, KECCAK_PADDING);
    tile_store64(tile, 0, state, STAGE_DIGEST_BYTES / 8);
}

#include "algos/chain/stage_module.h"
