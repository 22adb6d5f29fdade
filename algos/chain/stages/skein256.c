#include "algos/chain/tile.h"
#include "algos/hash/skein.h"

#define STAGE_NAME skein256
#define STAGE_REFERENCE skein256
#define STAGE_DIGEST_BYTES 32
#define STAGE_CAN_MULTIPLY 1
#define STAGE_MESSAGE_BYTES 32
#define STAGE_HEADER_BYTES 0
#define KIT_TILE (SKEIN_STREAMS * LANES64)

LANE_FN void hash_tile(struct tile *tile) {
    struct skein_state state;
    LANES_UNROLL
    for (int stream = 0; stream < SKEIN_STREAMS; stream++)
        tile_load64(tile, stream * LANES64, state.words[stream], STAGE_MESSAGE_BYTES / 8);
    skein_words(&state, STAGE_MESSAGE_BYTES / 8, SKEIN256_IV, tile->multiply);
    LANES_UNROLL
    for (int stream = 0; stream < SKEIN_STREAMS; stream++)
        tile_store64(tile, stream * LANES64, state.words[stream], STAGE_DIGEST_BYTES / 8);
}

#include "algos/chain/stage_module.h"
