#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake256 lyra2v3 cubehash256 lyra2v3 bmw256",
};

static const struct nadir_known_answer known_answer = {
    .header = "3b17d92ae2ac7e1db3ae718cd23b388c851561dadbc11b41a2c69874d885580c4a3ab52a20fa07d1"
              "30751065881eb1c4eabb42be1a77b8eec8560007e9c74c0c7cc2afeb096a8e40bdc60866d33768d4",
    .hash = "24549fc79f3fc341c7b85492b34dbb47f88d9cc4caf4b2675d413a400f30455f",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "lyra2v3",
    .aliases = (const char *const[]){"lyra2rev3", NULL},
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
