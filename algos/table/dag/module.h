/* As algos/table/module.h, for a `table` that is a struct dag_table. DAG_ALGO adds the epochs and
 * their seeds, and a header that is a hash and a nonce. No include guard. */
#include "algos/table/dag/epoch.h"
#include "algos/table/module.h"

static struct dag_epoch module_epoch_at(uint64_t height) {
    const uint64_t limit = MODULE_TABLE.base.max_height;
    return dag_epoch_at(&MODULE_TABLE, height < limit ? height : limit);
}

static uint32_t module_epoch_of_height(uint64_t height) { return module_epoch_at(height).number; }

static void module_seed_of_height(uint64_t height, uint8_t seed[NADIR_HASH_BYTES]) {
    dag_seed(module_epoch_at(height), seed);
}

static bool module_height_of_seed(const uint8_t seed[NADIR_HASH_BYTES], uint64_t *height) {
    return dag_height_of_seed(&MODULE_TABLE, seed, height);
}

#define DAG_ALGO                                                                              \
    .header_bytes = NADIR_HASH_BYTES + 8, .nonce_bytes = 8, .nonce_offset = NADIR_HASH_BYTES, \
    .extra_bytes = NADIR_HASH_BYTES, .seed_of_height = module_seed_of_height,                 \
    .height_of_seed = module_height_of_seed, .epoch_of_height = module_epoch_of_height, TABLE_ALGO
