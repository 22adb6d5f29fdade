#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "skein512 shavite512 shabal512 gost512",
};

static const struct nadir_known_answer known_answer = {
    .header = "e3e928bf3d6d4f3fb9a2c067dad871792624148290397d8ab98e26a269b6fc60a4bbd49e54ecf9de"
              "080ff2ead1a59fc526d9d80182ee52f9d64dd0b8745ab75674f1411097b28d7880ccd7e490f9a2ae",
    .hash = "c0d65248dfbb148803b9ca70939a2b385abc319bfdd9f7bdd7666779cb1d380a",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "veltor",
    .aliases = (const char *const[]){"thorsriddle", NULL},
    .known_answer = &known_answer,
};
