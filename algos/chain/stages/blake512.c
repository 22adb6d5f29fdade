#include "algos/hash/blake512.h"
#include "algos/chain/tile.h"

#define STAGE_NAME blake512
#define STAGE_REFERENCE blake512
#define STAGE_DIGEST_BYTES 64
#define KIT_TILE LANES64

LANE_FN void hash_tile(struct tile *tile) {
    v64 words[16];
    tile_load64(tile, 0, words, tile->bytes / 8);
    v64_swap_bytes_of_each(words, tile->bytes / 8);
    blake512_words(words, tile->bytes / 8);
    v64_swap_bytes_of_each(words, 8);
    tile_store64(tile, 0, words, 8);
}

#include "algos/chain/stage_module.h"
