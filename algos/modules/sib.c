#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 gost512 luffa512 cubehash512 "
              "shavite512 simd512 echo512",
};

static const struct nadir_known_answer known_answer = {
    .header = "b29e0b60bcd5704e7e3ffc0d2fd049f7e468282b17c5fb1a83734ac82c37009923ca0535857be45c"
              "70e6017d8643102124ff36a1404c5980cf836f7baa76efd3bd95f69ad3fcf8ba5c6e8f3361bd4a31",
    .hash = "911c57efdab3155062beeeec628992e797d576207be225a296b54b4e77e0f5ea",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "sib",
    .aliases = (const char *const[]){"x11gost", NULL},
    .known_answer = &known_answer,
};
