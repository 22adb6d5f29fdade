#include "algos/hash/hefty1.h"
#include "algos/chain/tile.h"

#define STAGE_NAME hefty1
#define STAGE_REFERENCE hefty1
#define STAGE_MESSAGE_BYTES 0
#define STAGE_DIGEST_BYTES 32
#define STAGE_PREPARE prepare
/* SSE2 cannot shift each lane by its own count. */
#define KIT_VARIANTS "scalar avx2 avx512 neon"

#ifdef KIT_DESCRIBE
static void prepare(struct stage_job *job) {
    hefty1_prepare(job->midstate32, (const uint8_t *)job->header);
}
#endif

LANE_FN void hash_tile(struct tile *tile) {
    v32 words[32], *block = words + 16;
    tile_load32(tile, 0, words, TILE_HEADER_BYTES / 4);
    v32_swap_bytes_each(block, 4);
    sha256_pad(block, 4, TILE_HEADER_BYTES);
    struct hefty1_state state;
    v32_splat_each(state.chain, tile->job->midstate32, 8);
    v32_splat_each(state.sponge, tile->job->midstate32 + 8, 4);
    hefty1_compress(&state, block);
    v32_swap_bytes_each(state.chain, 8);
    tile_store32(tile, 0, state.chain, 8);
}

#include "algos/chain/stage_module.h"
