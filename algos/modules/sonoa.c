#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512 "
              "shavite512 simd512 echo512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 "
              "cubehash512 shavite512 simd512 echo512 hamsi512 bmw512 groestl512 skein512 jh512 "
              "keccak512 luffa512 cubehash512 shavite512 simd512 echo512 hamsi512 fugue512 bmw512 "
              "groestl512 skein512 jh512 keccak512 luffa512 cubehash512 shavite512 simd512 "
              "echo512 hamsi512 fugue512 shabal512 hamsi512 echo512 shavite512 bmw512 shabal512 "
              "groestl512 skein512 jh512 keccak512 luffa512 cubehash512 shavite512 simd512 "
              "echo512 hamsi512 fugue512 shabal512 whirlpool bmw512 groestl512 skein512 jh512 "
              "keccak512 luffa512 cubehash512 shavite512 simd512 echo512 hamsi512 fugue512 "
              "shabal512 whirlpool sha512 whirlpool bmw512 groestl512 skein512 jh512 keccak512 "
              "luffa512 cubehash512 shavite512 simd512 echo512 hamsi512 fugue512 shabal512 "
              "whirlpool sha512 haval256_5",
};

static const struct nadir_known_answer known_answer = {
    .header = "feeb90df95455036470780aa65058f06850f864e4e32aef58e39bbd57b9e219cd87840e1185f7998"
              "284b22f77781e72104ecdba9267f9144b211153f001b5437c1440a9bae06592126a5c08f9c8f2f0f",
    .hash = "d589596c44014df767e6643fe728e25625079b93c6b152e6c89d502f21592c06",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "sonoa",
    .known_answer = &known_answer,
};
