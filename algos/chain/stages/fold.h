/* The body of a stage whose byte i is the XOR of bytes i and i + FOLD_BYTES. */
#define STAGE_DIGEST_BYTES 32
#define STAGE_HEADER_BYTES 0
#define STAGE_REFERENCE fold

LANE_FN void hash_tile(struct tile *tile) {
    LANES_UNROLL
    for (int i = 0; i < STAGE_DIGEST_BYTES / 4; i++)
        tile_set_word(tile, 0, i, tile_word(tile, 0, i) ^ tile_word(tile, 0, i + FOLD_BYTES / 4));
}

#ifdef KIT_DESCRIBE
static void fold(const uint8_t *message, size_t length, uint8_t *digest) {
    (void)length;
    for (size_t i = 0; i < STAGE_DIGEST_BYTES; i++)
        digest[i] = message[i] ^ message[i + FOLD_BYTES];
}
#endif

#include "algos/chain/stage_module.h"
