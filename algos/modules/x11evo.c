#include "algos/chain/module.h"
#include "algos/modules/orders.h"

/* The next order each day. */
static void reorder(const uint8_t *header, uint8_t *order, size_t count) {
    nadir_chain_permute(order, count, seconds_since(1462060800, header) / 86400);
}

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512 "
              "shavite512 simd512 echo512",
    .reorder = reorder,
};

static const struct nadir_known_answer known_answer = {
    .header = "08e610c7154ec25ca7c8977e95f31d9dc68a150d43982087f174c3ef4a40c609cb4a486a3d167807"
              "76d8af4a6f8010a480b930162601fbad794e414211587e96ea561b6190be825c6648ae460e607229",
    .hash = "74a7d1cf1934e13efa9cdcc9636ba2b4b460f7cfb72325b2377fa660072adaf3",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x11evo",
    .known_answer = &known_answer,
};
