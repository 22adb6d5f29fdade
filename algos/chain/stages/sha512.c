#include "algos/hash/sha512.h"
#include "algos/chain/tile.h"

#define STAGE_NAME sha512
#define STAGE_REFERENCE sha512
#define STAGE_DIGEST_BYTES 64
#define STAGE_CAN_MULTIPLY 1
#define KIT_TILE LANES64

LANE_FN void hash_tile(struct tile *tile) {
    v64 words[16];
    tile_load64(tile, 0, words, tile->bytes / 8);
    v64_swap_bytes_of_each(words, tile->bytes / 8);
    sha512_words(words, tile->bytes / 8, SHA512_IV, SHA512_ROUNDS, tile->multiply);
    v64_swap_bytes_of_each(words, STAGE_DIGEST_BYTES / 8);
    tile_store64(tile, 0, words, STAGE_DIGEST_BYTES / 8);
}

#include "algos/chain/stage_module.h"
