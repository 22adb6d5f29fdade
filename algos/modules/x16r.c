#include "algos/chain/module.h"
#include "algos/modules/orders.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 jh512 keccak512 skein512 luffa512 cubehash512 "
              "shavite512 simd512 echo512 hamsi512 fugue512 shabal512 whirlpool sha512",
    .reorder = order_by_previous_hash,
};

static const struct nadir_known_answer known_answer = {
    .header = "89eb66feba859d1c5d703e80aebf17d80a20d6b0802aff7365de1796c93cf47f8d9e58287e1e3067"
              "f3ec251cc5a743069aa7621b97853bf032e2c9e3480afd56a819b8791893b8c33c170130bb704178",
    .hash = "12f793dd499e1b27278a469a4986ab6396a2eb4c969fdc98842d3fcb646a653a",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x16r",
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
