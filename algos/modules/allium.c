#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake256 keccak256 lyra2re cubehash256 lyra2re skein256 groestl256",
};

static const struct nadir_known_answer known_answer = {
    .header = "1a5e12a787bd6a18f4fcd345abd643c49f1cdaacf0590f5da98ecfc6043f6ac34ba680a876488bcc"
              "950524f0b0331827ed90febd1e3af8b56f2842d4f1db7911ca841aabb4cdcc7e0030fdd689b7c28b",
    .hash = "490b6763a1e7adc1e3995dbb179d5a7a9c28de9a4aa1e7f79a11c175f6e7886f",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "allium",
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
