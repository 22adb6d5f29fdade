#include "algos/chain/module.h"
#include "algos/kit/merkle.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "fugue256",
};

static const struct nadir_known_answer known_answer = {
    .header = "b733537b4befd2db23d0a46dd482b889228607741786542069f0f6c9422d09916f5f1cb7346cef46"
              "8c276f80416aa2bf29e156bc1f07e0938dac90069f9380dcd95cedec6649009b0d81398d3af3e493",
    .hash = "905290b4d28f6efb7ce83ccfe307bf3bc0c542d6a752539903bd0e01c5a9ae21",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "fugue256",
    .difficulty_factor = 256,
    .merkle_leaf = merkle_sha256_once,
    .known_answer = &known_answer,
};
