#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 luffa512 cubehash512 shavite512 simd512 echo512 groestl512 "
              "skein512 jh512 keccak512 hamsi512",
};

static const struct nadir_known_answer known_answer = {
    .header = "a3ce2021c9538d41c17bf6682e96fd0f3750991045ed97ad512ed68ba58ba03555ae91e305c86c26"
              "b45a5dd94bf6fd7aef4491d0523a3125b739701fd458131a9b6b44ba1a6f48b7934337a343514e13",
    .hash = "161fda1181fb9c8a18c6e0b69772cbc678d73fbb2bd9a4c90760e61ad6ef0071",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x12",
    .known_answer = &known_answer,
};
