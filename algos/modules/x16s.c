#include "algos/chain/module.h"
#include "algos/modules/orders.h"

/* Each of x16r's digits moves the stage at that place to the front, so that none repeats. */
static void reorder(const uint8_t *header, uint8_t *order, size_t count) {
    uint8_t digits[16];
    order_by_previous_hash(header, digits, count);
    for (size_t i = 0; i < count; i++) {
        const uint8_t moved = order[digits[i]];
        memmove(order + 1, order, digits[i]);
        order[0] = moved;
    }
}

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 jh512 keccak512 skein512 luffa512 cubehash512 "
              "shavite512 simd512 echo512 hamsi512 fugue512 shabal512 whirlpool sha512",
    .reorder = reorder,
};

static const struct nadir_known_answer known_answer = {
    .header = "0976abeb86dbaf9c72a3c98539e4cc2e090698fea3cfe534ef69311656c32dd0ccce01395d1d3626"
              "7b7ed2ea4ccf7a4d6cfab0449c1bcfbaa3058a4cab066fcf4c7f99b8f7cf353c99f47aca9ac56e8c",
    .hash = "245a76a24f895999fb337e1be76293a6880b1c974dd09626ff7c9dc136061928",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "x16s",
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
