#include "algos/chain/tile.h"
#include "algos/hash/haval.h"

#define STAGE_NAME haval256_5
#define STAGE_REFERENCE haval256_5
#define STAGE_HEADER_BYTES 0
#define STAGE_DIGEST_BYTES 32

LANE_FN void hash_tile(struct tile *tile) {
    v32 state[8], block[32] = {0};
    tile_load32(tile, 0, block, 16);
    block[16] = v32_splat(HAVAL_END_MARK);
    block[29] = v32_splat(HAVAL_PARAMETERS);
    block[30] = v32_splat(8 * 64);
    v32_splat_each(state, PI_WORDS, 8);
    haval_compress(state, block, tile->job->one);
    tile_store32(tile, 0, state, 8);
}

#include "algos/chain/stage_module.h"
