#include "algos/chain/module.h"
#include "algos/modules/orders.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 jh512 tiger+pad+keccak512 skein512 tiger+pad+luffa512 "
              "cubehash512 shavite512 simd512 echo512 hamsi512 fugue512 shabal512 whirlpool "
              "tiger+pad+sha512",
    .reorder = order_by_previous_hash,
};

static const struct nadir_known_answer known_answer = {
    .header = "2fd0a99ebcf25a7e9728911526128e2f3794433eaac4778d59f42498621f322d27c163a0e0f0c179"
              "85e7834edec9135a1519457bccfd6ca690967e38e2ce09e4b95293578e5b2ec9f68bd51f73a30f92",
    .hash = "fef13c222df05e881b657e53606e326f874ed9ce1a497f07fbe1865a8c9363a6",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x16rv2",
    .difficulty_factor = 256,
    .other_difficulty_factors = (const double[]){4096, 0}, /* Miningcore's */
    .known_answer = &known_answer,
};
