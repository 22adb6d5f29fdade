#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 groestl512 jh512 keccak512 skein512",
};

static const struct nadir_known_answer known_answer = {
    .header = "d152b6feccbf6223a324439b26158ef1a9f4ed9a9465814b2c9cdaed05e2c15899774ea9a5f488ad"
              "704493ea48b6dacde1be1f90bd74ef2793cbbde505e4fb7b7dc5e3f02c29758b63235ce2496a17ce",
    .hash = "f7d4b9a2ccc9247391d579f589c01db7f6485f65caf71f6881e5264af9d97296",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "nist5",
    .known_answer = &known_answer,
};
