/* Ethash, revision 23: Ethereum's proof of work until 2022, and still EthereumPoW's. */
#include "algos/table/dag/parameters.h"

enum { EPOCH_HEIGHTS = 30000, MAX_HEIGHT = 2048 * EPOCH_HEIGHTS - 1 };

static const struct dag_table table = {
    .base = {&ethash_kind, MAX_HEIGHT},
    .epoch_heights = EPOCH_HEIGHTS,
    .cache = ETHASH_CACHE_SIZE,
    .dataset = ETHASH_DATASET_SIZE,
    .parents = 256,
};

#include "algos/table/dag/module.h"

static const struct nadir_known_answer block_1 = {
    .header = "85913a3057ea8bec78cd916871ca73802e77724e014dda65add3405d02240eb7"
              "c41eef9f97d49b53",
    .hash = "000000002bc095dd4de049873e6302c3f14a7f2e5b5a1f60cdf1f1798164d610",
    .height = 1,
};

const struct nadir_algo nadir_module = {
    DAG_ALGO,
    .name = "ethash",
    .known_answer = &block_1,
    .dialect = "ethereum",
    .max_height = MAX_HEIGHT,
    .benchmark_height = 25700000,
};
