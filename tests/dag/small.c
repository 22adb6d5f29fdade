/* The module in FULL_SIZE_SOURCE with a dataset of 256 KiB, which a simulated GPU can build. Epochs
 * keep their heights and seeds, so only the hashes differ from the chain's. */
#include <stdio.h>

#define nadir_module full_size_module
#include "algos/table/dag/parameters.h"

#ifndef FULL_SIZE_SOURCE
#define FULL_SIZE_SOURCE "algos/modules/kawpow.c"
#endif

static struct dag_table small_table;

#define MODULE_TABLE small_table
#include FULL_SIZE_SOURCE /* NOLINT(bugprone-suspicious-include) */
#undef nadir_module

__attribute__((visibility("default"))) struct nadir_algo nadir_module;

/* Nobody else has answers at this size. Light evaluation stands in, which the published vectors
 * hold to account at full size. */
static const struct nadir_known_answer *answer_by_light_evaluation(void) {
    static char hash[2 * NADIR_HASH_BYTES + 1];
    static const struct nadir_known_answer answer = {
        .header = "0000000000000000000000000000000000000000000000000000000000000000"
                  "6400000000000000",
        .hash = hash,
    };
    const uint8_t header[NADIR_HASH_BYTES] = {0};
    struct nadir_digest digest;
    if (!module_hash(&(struct nadir_work){.header = header}, 0x64, &digest))
        return NULL;
    for (size_t i = 0; i < NADIR_HASH_BYTES; i++)
        snprintf(hash + 2 * i, 3, "%02x", digest.hash[NADIR_HASH_BYTES - 1 - i]);
    return &answer;
}

__attribute__((constructor(101))) static void shrink(void) {
    small_table = table;
    small_table.cache = (struct dag_growth){.base = 1 << 14, .growth = 1 << 7};
    small_table.dataset = (struct dag_growth){.base = 1 << 18, .growth = 1 << 11};
    small_table.parents = table.parents / 8;
    nadir_module = full_size_module;
    nadir_module.known_answer = answer_by_light_evaluation();
}
