#define BMW_BITS 256
#include "algos/chain/tile.h"
#include "algos/hash/bmw.h"

#define STAGE_NAME bmw256
#define STAGE_REFERENCE bmw256
#define STAGE_DIGEST_BYTES 32
#define STAGE_MESSAGE_BYTES 32
#define STAGE_HEADER_BYTES 0

LANE_FN void hash_tile(struct tile *tile) {
    v32 words[16];
    tile_load32(tile, 0, words, 8);
    bmw_words(words, 8, false);
    tile_store32(tile, 0, words, 8);
}

#include "algos/chain/stage_module.h"
