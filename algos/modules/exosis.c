#include "algos/chain/module.h"
#include "algos/modules/orders.h"

static void reorder(const uint8_t *header, uint8_t *order, size_t count) {
    order_by_time(1538556426, header, order, count);
}

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512",
    .reorder = reorder,
};

static const struct nadir_known_answer known_answer = {
    .header = "4550498b86ae27c772d809c53118357b57e233269a4214089c0dfaa0d49c9396e8bc321fe3ee8c43"
              "59e87683deaaf3eba867df600df8279cbbcebf66df45aafc3e03529d8a56d15be5b5e71f18fb7a66",
    .hash = "fda4faddec00203114b3f3cac17f0fabef4329740fadf32419712651b35e77e6",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "exosis",
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
