#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 blake512 blake512 blake512 blake512",
};

static const struct nadir_known_answer known_answer = {
    .header = "c4ae3c88d5024b4557e805830872a36d6f1498a9946c9852e80282c51854ba9a6e6d2b8366781076"
              "9f1cabda811d97bc65d63d9224af02d39ec9cfcfe40cec0871a275f711fd83359693425c1a0e14ae",
    .hash = "0fc013dbfb5f935dbd7543ef1b68a1fe214dc0ce925db2a852e74046ba63fa88",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "penta",
    .aliases = (const char *const[]){"pentablake", NULL},
    .known_answer = &known_answer,
};
