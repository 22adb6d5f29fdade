#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "skein512 cubehash512 fugue512 gost512",
};

static const struct nadir_known_answer known_answer = {
    .header = "faae22513fc601fdadfc6cbe9b9b83884a22b3f30c3d07a4d86548f484cb04b005fc5b9ab3a0736f"
              "0dd002baa9ca98942b45a3a23e5a3e2157ab75f9cfed8c63f9896f22d2f1c8e903854841f50be05f",
    .hash = "b028734dce4308e3d341548656db7889e7d58e257db7e8b25a91401d5250aeff",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "skunk",
    .known_answer = &known_answer,
};
