#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512 "
              "shavite512 simd512 echo512 hamsi512 fugue512",
};

static const struct nadir_known_answer known_answer = {
    .header = "da8d0b865e5d00144f6abde31328e08e622c4e5d34cea9f2b62d0c0331ce1865b4db4e4c1997f2bc"
              "de06baae7468615589e7d570d1d808837ae7bbe19015ecfaad06ea1b79ac4f8bc151f2d0335fe30e",
    .hash = "93d5f7a0bb3228b8bd970d42353888162ccf6d3a00885ab7e939e0b5753943e4",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x13",
    .known_answer = &known_answer,
};
