#include "algos/chain/tile.h"
#include "algos/hash/blake2b.h"

#define STAGE_NAME blake2b256
#define STAGE_REFERENCE blake2b256
#define STAGE_DIGEST_BYTES 32
#define STAGE_CAN_MULTIPLY 1
#define STAGE_MESSAGE_BYTES 0
#define KIT_TILE (BLAKE2B_STREAMS * LANES64)

LANE_FN void hash_tile(struct tile *tile) {
    v64 headers[BLAKE2B_STREAMS][16], digests[BLAKE2B_STREAMS][8];
    LANES_UNROLL
    for (int stream = 0; stream < BLAKE2B_STREAMS; stream++)
        tile_load64(tile, stream * LANES64, headers[stream], TILE_HEADER_BYTES / 8);
    blake2b256_words(digests, headers, TILE_HEADER_BYTES / 8, tile->multiply);
    LANES_UNROLL
    for (int stream = 0; stream < BLAKE2B_STREAMS; stream++)
        tile_store64(tile, stream * LANES64, digests[stream], STAGE_DIGEST_BYTES / 8);
}

#include "algos/chain/stage_module.h"
