/* Heights, epochs, their seeds and their sizes. */
#ifndef NADIR_DAG_EPOCH_H
#define NADIR_DAG_EPOCH_H

#include "algos/table/dag/parameters.h"

struct dag_epoch {
    uint32_t number;     /* sets the sizes */
    uint32_t seed_steps; /* differs from the number after ECIP-1099 */
};

/* The height is at most the table's max_height. */
struct dag_epoch dag_epoch_at(const struct dag_table *table, uint64_t height);

/* Each searches for a prime, which is too slow to do for every hash. */
uint32_t dag_cache_items(const struct dag_table *table, struct dag_epoch epoch);
uint32_t dag_dataset_items(const struct dag_table *table, struct dag_epoch epoch);

void dag_seed(struct dag_epoch epoch, uint8_t seed[NADIR_HASH_BYTES]);
bool dag_height_of_seed(const struct dag_table *table, const uint8_t seed[NADIR_HASH_BYTES],
                        uint64_t *height);

#endif
