/* The stage of any Lyra2. Define STAGE_NAME first, and LYRA2_SIZE as its shape in lyra2.h has it.
 */
#include "algos/chain/tile.h"
#include "algos/hash/lyra2.h"
#include "algos/runtime/variants.h"

#define STAGE_REFERENCE STAGE_NAME
#define STAGE_HEADER_BYTES 0
#define STAGE_MESSAGE_BYTES 32
#define STAGE_DIGEST_BYTES 32
#define KIT_TILE LANES64

/* With none, eight rows are too much shared memory for a block; each one costs selects. */
#define LYRA2_REGISTER_COLUMNS 1
#define KIT_CUDA_BLOCK_THREADS (256 / LYRA2_SIZE)
#define STAGE_MIN_BLOCKS_PER_SM (LYRA2_SIZE == 4 ? 6 : 1)
#define KIT_CUDA_SHARED_BYTES                                                                    \
    (sizeof(uint64_t) * LYRA2_BLOCK_WORDS * LYRA2_SIZE * (LYRA2_SIZE - LYRA2_REGISTER_COLUMNS) * \
     KIT_CUDA_BLOCK_THREADS / 4)

#ifndef KIT_DESCRIBE
#ifdef __CUDACC__
#include "algos/hash/lyra2_warp.h"
#else
#include "algos/hash/lyra2_simd.h"
#endif

LANE_FN void hash_tile(struct tile *tile) {
    const struct lyra2_shape shape = KIT_PASTE(LYRA2_SHAPE_, STAGE_NAME);
    v64 state[LYRA2_STATE_WORDS];
    tile_load64(tile, 0, state, LYRA2_WORDS);
    lyra2_start(state, shape);
    lyra2_mix(state, shape);
    lyra2_permute(state);
    tile_store64(tile, 0, state, LYRA2_WORDS);
}
#endif

#include "algos/chain/stage_module.h"
