#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512 "
              "shavite512 simd512 echo512 hamsi512 fugue512 shabal512 whirlpool",
};

static const struct nadir_known_answer known_answer = {
    .header = "b9cf1ac7155accdda075b9586a8ba676fc7584d43ce879dac8541f8d53054050e4dcbecf89aad7b7"
              "1222d79107efd73958b6c99a9a917a043e43a3ac60050eba90649e2b472365fbabae74769fea4902",
    .hash = "f0d58518ede7c72fa94e5c97f731555fe2b90dd42b6f14d9e1a2565fdaacd43d",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x15",
    .known_answer = &known_answer,
};
