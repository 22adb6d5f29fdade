#include "algos/chain/module.h"
#include "algos/modules/orders.h"

static void reorder(const uint8_t *header, uint8_t *order, size_t count) {
    order_by_time(1492973331, header, order, count);
}

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512 "
              "shavite512 simd512",
    .reorder = reorder,
};

static const struct nadir_known_answer known_answer = {
    .header = "78bb30d4db77761b5738f4395d928de9a0062f7e0518addc70d8f11acc504fc64516108c28f5473d"
              "f58e001ab90f5ccd80387d872627622dd0f80a07d04ae23959625f9634e2255f2a71d1c42757e9c0",
    .hash = "b5c8e486638e55e7235eaa2395496744e0f3f7ffb5cef4f0951ec5a7cf84ea8a",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "bitcore",
    .aliases = (const char *const[]){"timetravel10", NULL},
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
