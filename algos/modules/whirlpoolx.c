#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "whirlpool fold16",
};

static const struct nadir_known_answer known_answer = {
    .header = "47ce489766a1c9e7e77e696df72b5c62d6dcfb0a0f557a51e4bc1d1015351c8c005c6df86a74f95f"
              "c42f2d7f79972b545b0300ec9c0d18802f19222e23fef57f9c3ca3002b8a07e41ba514f58ada4dd1",
    .hash = "7f700bd9aa147c39b7034fe6c2c19e0dffcacfeb12287acfdfee67031bce4e96",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "whirlpoolx",
    .known_answer = &known_answer,
};
