/* The stages of BLAKE-256, which differ in STAGE_ROUNDS. */
#include "algos/chain/tile.h"
#include "algos/hash/blake256.h"

#define STAGE_MESSAGE_BYTES 0
#define STAGE_DIGEST_BYTES 32
#define KIT_TILE (BLAKE32_STREAMS * LANES32)
#define STAGE_PREPARE prepare

#ifdef KIT_DESCRIBE
_Static_assert(sizeof(struct blake256_midstate) <= STAGE_MIDSTATE_BYTES, "the midstate must fit");

static void prepare(struct stage_job *job) {
    blake256_prepare((struct blake256_midstate *)job->midstate32, STAGE_ROUNDS,
                     (const uint8_t *)job->header, TILE_HEADER_BYTES);
}
#endif

LANE_FN void hash_tile(struct tile *tile) {
    v32 digests[BLAKE32_STREAMS][8];
    blake256_finish(digests, (const struct blake256_midstate *)tile->job->midstate32, STAGE_ROUNDS,
                    tile->first_nonce, tile->job->one);
    LANES_UNROLL
    for (int stream = 0; stream < BLAKE32_STREAMS; stream++) {
        v32_swap_bytes_each(digests[stream], 8);
        tile_store32(tile, stream * LANES32, digests[stream], 8);
    }
}
