#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "bmw512 whirlpool groestl512|skein512 jh512 keccak512 blake512|bmw512 luffa512 "
              "cubehash512 keccak512|jh512 shavite512 simd512 whirlpool|haval256_5+pad echo512 "
              "blake512 shavite512|luffa512 hamsi512 fugue512 echo512|simd512 shabal512 whirlpool "
              "fugue512|sha512 groestl512 sha512 haval256_5+pad|whirlpool bmw512",
    .branch_mask = 0x18,
};

static const struct nadir_known_answer known_answer = {
    .header = "c76a070c8e039e2fed8cfb61d3ecc570d03ef1cb67ff376067c38c6fac341a24cda3135fa416858a"
              "5b44e499ab689183d7f84e2ea2a49c149b2bfae32c405823cb51a1af5edf5c091b87fa1c15caec66",
    .hash = "9431ac397a33aff35c7527772daa07f9bbcb77088ed87e823460702af428bff9",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "hmq1725",
    .aliases = (const char *const[]){"hmq17", "espers", NULL},
    .difficulty_factor = 65536,
    .known_answer = &known_answer,
};
