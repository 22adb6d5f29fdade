#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512 "
              "shavite512 simd512 echo512",
};

static const struct nadir_known_answer known_answer = {
    .header = "010000000000000000000000000000000000000000000000000000000000000000000000c762a656"
              "7f3cc092f0684bb62b7e00a84890b990f07cc71a6bb58d64b98e02e0022ddb52f0ff0f1ec23fb901",
    .hash = "00000ffd590b1485b3caadc19b22e6379c733355108f107a430458cdf3407ab6",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x11",
    .known_answer = &known_answer,
};
