#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake256 keccak256 lyra2re skein256 groestl256",
};

static const struct nadir_known_answer known_answer = {
    .header = "a69d594a56ff17bdad8a5eab0998dfc42e5e4b725200ee41262df09360a2fec47a502af800cbbf9e"
              "066bbd5cb5e81af02e22a0d8bccb60ac180ca73790db5ded7aa253fe4283f169febd4c8c3591c1fd",
    .hash = "bf5fcea12c7b207acb7d06fd62aad55cc73a686f416d810c90940b129a13dc68",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "lyra2",
    .aliases = (const char *const[]){"lyra2re", NULL},
    .difficulty_factor = 128,
    .known_answer = &known_answer,
};
