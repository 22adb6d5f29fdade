#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake256 keccak256 cubehash256 lyra2v2 skein256 cubehash256 bmw256",
};

static const struct nadir_known_answer known_answer = {
    .header = "49d58ede834020591024cdd9956be83b089925a66e470ff1412f707cbed4dcf4090e21f1544e25d1"
              "8752b8fe369faf408e6ea671a948b444cf83a02262b2277edaf39b80ecc53d630fbd489dcf19d48f",
    .hash = "592f72fd0e136effdc0f5903eb8b8cee270372a740a5ed21adec2f510045e8ef",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "lyra2v2",
    .aliases = (const char *const[]){"lyra2rev2", NULL},
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
