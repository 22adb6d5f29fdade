/* Changes nothing. It ends a chain whose last stage took only some nonces, and so cannot reduce. */
#include "algos/chain/tile.h"

#define STAGE_NAME keep32
#define KIT_VARIANTS "scalar"
#define STAGE_REFERENCE keep
#define STAGE_HEADER_BYTES 0
#define STAGE_MESSAGE_BYTES 32
#define STAGE_DIGEST_BYTES 32

LANE_FN void hash_tile(struct tile *tile) { (void)tile; }

#ifdef KIT_DESCRIBE
static void keep(const uint8_t *message, size_t length, uint8_t *digest) {
    memcpy(digest, message, length);
}
#endif

#include "algos/chain/stage_module.h"
