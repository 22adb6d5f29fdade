#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "skein512 sha256",
};

static const struct nadir_known_answer known_answer = {
    .header = "723344bacd53362b7bd748704a23e9e78f890913f6d641cc733fe45767c7cd08795de3fe2e8c9191"
              "aeb0aca8fde7fa00b8de3d7c4436d39173236ab4e14a82be9795888b2735b15987bed0db529547d2",
    .hash = "94b9b453dffbbc86ec30081283f02c79ba982dfa429685b69d7709df72740544",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "skein",
    .multi_algo_name = "skein",
    .known_answer = &known_answer,
};
