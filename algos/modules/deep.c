#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "luffa512 cubehash512 echo512",
};

static const struct nadir_known_answer known_answer = {
    .header = "84ad5d9993f0ac860e6f52d7994aae4b21bbcc2ef5e1b0c4c51b99f9bcb56caa394164bb6e374cc9"
              "ea6ee0e942e7fccc646649371af3ebb18579628475341155e6168e63f1818f4bec93c199ed212ca3",
    .hash = "f05ff841d772ca3769bc88b22fb5467c569365c36ebfafceda5ee25ae124e83f",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "deep",
    .known_answer = &known_answer,
};
