#define BMW_BITS 512
#include "algos/chain/tile.h"
#include "algos/hash/bmw.h"

#define STAGE_NAME bmw512
#define STAGE_REFERENCE bmw512
#define STAGE_DIGEST_BYTES 64
#define STAGE_CAN_MULTIPLY 1
#define KIT_TILE LANES64

LANE_FN void hash_tile(struct tile *tile) {
    v64 words[16];
    tile_load64(tile, 0, words, tile->bytes / 8);
    bmw_words(words, tile->bytes / 8, tile->multiply);
    tile_store64(tile, 0, words, 8);
}

#include "algos/chain/stage_module.h"
