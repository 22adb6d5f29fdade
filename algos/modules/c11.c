#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 jh512 keccak512 skein512 luffa512 cubehash512 "
              "shavite512 simd512 echo512",
};

static const struct nadir_known_answer known_answer = {
    .header = "cece41b5290f0723f1bb6744b60e05c0f8f90675de52e641f971325f2c220ed5460e6a6d779eaf17"
              "c16d28c8b4567f3d41dd1fa6e27cd950bac1e4cec43b89eb8b174aeb31ec9dd91dc83c356baebd70",
    .hash = "293d3114e89cbb068456a514fcc9765f40d7fe2c3ad886a385285e66e513d29b",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "c11",
    .aliases = (const char *const[]){"flax", NULL},
    .known_answer = &known_answer,
};
