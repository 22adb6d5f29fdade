#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512|skein512 groestl512 jh512 blake512|bmw512 keccak512 "
              "skein512 keccak512|jh512",
    .branch_mask = 0x08,
};

static const struct nadir_known_answer known_answer = {
    .header = "0100000000000000000000000000000000000000000000000000000000000000000000009bc36d2b"
              "a74b96d57bf98bebdf25d1dc2977ae7773273a1014e98bf2e2f62e1bbb2eac56f0ff0f1edfa62400",
    .hash = "0000041e482b9b9691d98eefb48473405c0b8ec31b76df3797c74a78680ef818",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "quark",
    .known_answer = &known_answer,
};
