#include "algos/chain/tile.h"
#include "algos/hash/keccak.h"

#define STAGE_NAME keccak512
#define STAGE_REFERENCE keccak512
#define STAGE_DIGEST_BYTES 64
#define KIT_TILE LANES64
#define STAGE_PREPARE prepare

enum { RATE_WORDS = KECCAK_RATE_WORDS(STAGE_DIGEST_BYTES) };

#ifdef KIT_DESCRIBE
/* A header's first block is all but its last word. The midstate has the second block's padding. */
static void prepare(struct stage_job *job) {
    uint64_t *state = job->midstate64;
    memset(state, 0, KECCAK_WORDS * sizeof *state);
    memcpy(state, job->header, RATE_WORDS * sizeof *state);
    keccak_permute(state);
    state[1] ^= KECCAK_PADDING;
    state[RATE_WORDS - 1] ^= UINT64_C(1) << 63;
}
#endif

LANE_FN void hash_tile(struct tile *tile) {
    v64 state[KECCAK_WORDS];
    tile_load64(tile, 0, state, (tile->of_headers ? TILE_HEADER_BYTES : tile->bytes) / 8);
    if (tile->of_headers) {
        const v64 last_word = state[RATE_WORDS];
        v64_splat_each(state, tile->job->midstate64, KECCAK_WORDS);
        state[0] ^= last_word;
        keccak_f1600(state);
    } else {
        keccak_words(state, tile->bytes / 8, STAGE_DIGEST_BYTES, KECCAK_PADDING);
    }
    tile_store64(tile, 0, state, STAGE_DIGEST_BYTES / 8);
}

#include "algos/chain/stage_module.h"
