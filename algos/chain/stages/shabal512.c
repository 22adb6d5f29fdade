#include "algos/chain/tile.h"
#include "algos/hash/shabal.h"

#define STAGE_NAME shabal512
#define STAGE_REFERENCE shabal512
#define STAGE_DIGEST_BYTES 64
#define KIT_TILE (SHABAL_STREAMS * LANES32)
#define STAGE_PREPARE prepare

#ifdef KIT_DESCRIBE
static void prepare(struct stage_job *job) {
    shabal512_prepare(job->midstate32, (const uint8_t *)job->header);
}
#endif

LANE_FN void load_padded(const struct tile *tile, v32 blocks[2 * SHABAL_BLOCK_VECTORS], int count) {
    LANES_UNROLL
    for (int stream = 0; stream < SHABAL_STREAMS; stream++) {
        v32 words[20];
        tile_load32(tile, stream * LANES32, words, count);
        LANES_UNROLL
        for (int i = 0; i < 32; i++)
            blocks[i * SHABAL_STREAMS + stream] =
                i < count ? words[i] : v32_splat(i == count ? SHABAL_END_MARK : 0);
    }
}

LANE_FN void hash_tile(struct tile *tile) {
    struct shabal_state state;
    v32 blocks[2 * SHABAL_BLOCK_VECTORS];
    if (tile->of_headers) {
        load_padded(tile, blocks, 20);
        shabal_splat(&state, tile->job->midstate32);
    } else {
        load_padded(tile, blocks, 16);
        shabal_splat(&state, v32_loaded(SHABAL512_IV));
        shabal_absorb(&state, blocks, 1);
    }
    const v32 *digests = shabal_finish(&state, blocks + SHABAL_BLOCK_VECTORS, 2);
    LANES_UNROLL
    for (int stream = 0; stream < SHABAL_STREAMS; stream++) {
        v32 words[16];
        LANES_UNROLL
        for (int i = 0; i < 16; i++)
            words[i] = digests[i * SHABAL_STREAMS + stream];
        tile_store32(tile, stream * LANES32, words, 16);
    }
}

#include "algos/chain/stage_module.h"
