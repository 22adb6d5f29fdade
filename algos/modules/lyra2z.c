#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake256 lyra2z",
};

static const struct nadir_known_answer known_answer = {
    .header = "87a73a969be1ac3118885b069c16def58c3bae46d3e5c2ace0f383925a2925f3996b9b4a236a2657"
              "89e2cb854ceb101287cad3ed507191a5d0e96a8ffc050dd0b10b655c115c497ce9047c2ed99d244c",
    .hash = "75181be46e5d0bc660f956252a0767c91614a29badc3b7f220978e9880a84ef7",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "lyra2z",
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
