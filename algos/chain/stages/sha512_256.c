#include "algos/chain/tile.h"
#include "algos/hash/sha512.h"

#define STAGE_NAME sha512_256
#define STAGE_REFERENCE sha512_256
#define STAGE_DIGEST_BYTES 32
#define STAGE_CAN_MULTIPLY 1
#define STAGE_MESSAGE_BYTES 32
#define KIT_TILE LANES64

LANE_FN void hash_tile(struct tile *tile) {
    v64 words[16];
    tile_load64(tile, 0, words, tile->bytes / 8);
    v64_swap_bytes_of_each(words, tile->bytes / 8);
    sha512_words(words, tile->bytes / 8, SHA512_256_IV, SHA512_ROUNDS, tile->multiply);
    v64_swap_bytes_of_each(words, STAGE_DIGEST_BYTES / 8);
    tile_store64(tile, 0, words, STAGE_DIGEST_BYTES / 8);
}

#include "algos/chain/stage_module.h"
