#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512 "
              "shavite512 simd512 echo512 hamsi512 fugue512 shabal512 whirlpool sha512 haval256_5",
};

static const struct nadir_known_answer known_answer = {
    .header = "5778066b16e1d3dfe6da03876628510c92eaa417131d0a15fa9cb36c6e708da70dac3cb119c984a3"
              "aba4e476e393e0ec754b19bdcdacf8ca9c4ba50deefd2492fdaeb89e12c8fca794b14f40c99073b7",
    .hash = "dcf6901259c291ff4f62a469b902a7b9fe16c8eb490f16fbf682c92001e44c77",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x17",
    .known_answer = &known_answer,
};
