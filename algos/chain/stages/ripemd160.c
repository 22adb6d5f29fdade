#include "algos/hash/ripemd160.h"
#include "algos/chain/tile.h"

#define STAGE_NAME ripemd160
#define STAGE_REFERENCE ripemd160
#define STAGE_HEADER_BYTES 0
#define STAGE_MESSAGE_BYTES 32
#define STAGE_DIGEST_BYTES 20

LANE_FN void hash_tile(struct tile *tile) {
    v32 message[8], digest[8] = {0};
    tile_load32(tile, 0, message, 8);
    ripemd160_of_32(digest, message, tile->job->one);
    tile_store32(tile, 0, digest, 8);
}

#include "algos/chain/stage_module.h"
