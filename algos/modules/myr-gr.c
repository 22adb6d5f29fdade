#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "groestl512 sha256",
};

static const struct nadir_known_answer known_answer = {
    .header = "e46e0dbd150203f352970995ea25b271576488317b29859abaa9f56d36c4c31c884507a28a5f344c"
              "8e9e5e53b641bac8143a96b61a32131cdcf0a5b55daa4329466c337029fa3d1ef421ebfd98d59c5d",
    .hash = "7669831219f167cf69f59947df6eafb4d0eccea12ce409b5a634b1bad16ed70e",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "myr-gr",
    .aliases = (const char *const[]){"myrgr", "myriad", NULL},
    .known_answer = &known_answer,
    .other_difficulty_factors = (const double[]){256, 4096, 0}, /* Miningcore's */
    .multi_algo_name = "groestl",
};
