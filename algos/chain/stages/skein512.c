#include "algos/chain/tile.h"
#include "algos/hash/skein.h"

#define STAGE_NAME skein512
#define STAGE_REFERENCE skein512
#define STAGE_DIGEST_BYTES 64
#define STAGE_CAN_MULTIPLY 1
#define KIT_TILE (SKEIN_STREAMS * LANES64)
#define STAGE_PREPARE prepare

#ifdef KIT_DESCRIBE
static void prepare(struct stage_job *job) {
    skein512_midstate(job->midstate64, (const uint8_t *)job->header);
}
#endif

LANE_FN void hash_tile(struct tile *tile) {
    const int words = tile->bytes / 8, taken = tile->of_headers ? SKEIN_WORDS : 0;
    struct skein_state state;
    LANES_UNROLL
    for (int stream = 0; stream < SKEIN_STREAMS; stream++) {
        v64 message[TILE_HEADER_BYTES / 8];
        tile_load64(tile, stream * LANES64, message, words);
        LANES_UNROLL
        for (int i = taken; i < words; i++)
            state.words[stream][i - taken] = message[i];
    }
    if (tile->of_headers)
        skein512_header(&state, tile->job->midstate64, tile->multiply);
    else
        skein_words(&state, SKEIN_WORDS, SKEIN512_IV, tile->multiply);
    LANES_UNROLL
    for (int stream = 0; stream < SKEIN_STREAMS; stream++)
        tile_store64(tile, stream * LANES64, state.words[stream], SKEIN_WORDS);
}

#include "algos/chain/stage_module.h"
