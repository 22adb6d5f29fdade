#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "luffa512 cubehash512 shavite512 simd512 echo512",
};

static const struct nadir_known_answer known_answer = {
    .header = "2e965fc3a9d091ddfb293cc4ec6d3381deddba64143e43204811970851709c6e756706b906196b68"
              "ed5d698531e1be3258f846faf9b7e645b05077a0a8f93bf4dadb391d286cbc18d0efd819ec281ae1",
    .hash = "1c1f8fb4e399747927c87b59903ed549544825f1a965411752d89e2336e2787d",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "qubit",
    .multi_algo_name = "qubit",
    .known_answer = &known_answer,
};
