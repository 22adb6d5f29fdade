#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512 "
              "shavite512 simd512 echo512 hamsi512 fugue512 shabal512",
};

static const struct nadir_known_answer known_answer = {
    .header = "73da1c3a24ffc65adea44e290e947de0d40dcca809d7ca22697f93353744a33d28999f78249f92e7"
              "bd74cd2f16d16ce7131f5fde5806cfce580ceb12fa7b000ff3e605f4a8914cbac44a81ccde2184d8",
    .hash = "d017655c6e3f9d18de05777bbbbeb117335176bdcab486f523951f860c79abf4",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x14",
    .known_answer = &known_answer,
};
