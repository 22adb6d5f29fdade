#include "algos/chain/module.h"
#include "algos/kit/merkle.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "whirlpool_t whirlpool_t whirlpool_t whirlpool_t",
};

static const struct nadir_known_answer known_answer = {
    .header = "cadadb15ee854565e86f0dd93621bfbd4d39f0c0495da36a1c996ea5de6f7885e90badd0cfd72471"
              "d9d1e6f90678368ef42992e04a9817891ff1a36a51ec87f58c1a17bec0cb15d40f7a32b98ee02f01",
    .hash = "77bf4a551c5beb2b0e8c64e78cb49ec31897053697455e273bf3576908043920",
};

static const struct nadir_algo twin = {
    CHAIN_ALGO,
    .name = "whirlcoin",
    .merkle_leaf = merkle_sha256_once,
    .known_answer = &known_answer,
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "whirlpool",
    .aliases = (const char *const[]){"whirl", NULL},
    .known_answer = &known_answer,
    .next = &twin,
};
