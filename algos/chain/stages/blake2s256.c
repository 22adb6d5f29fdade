#include "algos/chain/tile.h"
#include "algos/hash/blake2s.h"

#define STAGE_NAME blake2s256
#define STAGE_REFERENCE blake2s256
#define STAGE_MESSAGE_BYTES 0
#define STAGE_DIGEST_BYTES 32
#define KIT_TILE (BLAKE32_STREAMS * LANES32)
#define STAGE_PREPARE prepare

#ifdef KIT_DESCRIBE
static void prepare(struct stage_job *job) {
    blake2s_prepare((struct blake2s_midstate *)job->midstate32, (const uint8_t *)job->header);
}
#endif

LANE_FN void hash_tile(struct tile *tile) {
    v32 digests[BLAKE32_STREAMS][8];
    blake2s_finish(digests, (const struct blake2s_midstate *)tile->job->midstate32,
                   tile->first_nonce, tile->job->one);
    LANES_UNROLL
    for (int stream = 0; stream < BLAKE32_STREAMS; stream++)
        tile_store32(tile, stream * LANES32, digests[stream], 8);
}

#include "algos/chain/stage_module.h"
