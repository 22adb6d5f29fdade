#include "algos/chain/module.h"
#include "algos/kit/merkle.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "groestl512 groestl512",
};

static const struct nadir_known_answer known_answer = {
    .header = "700000000000000000000000000000000000000000000000000000000000000000000000bb2866aa"
              "ca46c4428ad08b57bc9d1493abaf64724b6c3052a7c8f958df68e93ced3d2b53ffff0f1e835b0300",
    .hash = "00000ac5927c594d49cc0bdb81759d0da8297eb614683d3acb62f0703b639023",
};

/* Of pools made for cpuminer-opt, and of Miningcore. */
static const double other_factors[] = {1, 4096, 0};

static const struct nadir_algo twin = {
    CHAIN_ALGO,
    .name = "dmd-gr",
    .aliases = (const char *const[]){"diamond", NULL},
    .difficulty_factor = 256,
    .other_difficulty_factors = other_factors,
    .known_answer = &known_answer,
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "groestl",
    .difficulty_factor = 256,
    .other_difficulty_factors = other_factors,
    .merkle_leaf = merkle_sha256_once,
    .known_answer = &known_answer,
    .next = &twin,
};
