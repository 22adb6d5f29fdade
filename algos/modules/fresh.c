#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "shavite512 simd512 shavite512 simd512 echo512",
};

static const struct nadir_known_answer known_answer = {
    .header = "982f387d7a0556a6dca24c76393a1f478cfe1c59c254a2fa18e954df0bd3a8b9e1a522f11d23be13"
              "c12abb05098320029c41a8117b94ee3d2e4994deff06e6c44448622de9d9bb8c80e6453a90788f29",
    .hash = "6ae5337e59e452be5e57a9c1b02bc776d5d9742e9a4260daa5d9a868c5790ef6",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "fresh",
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
