#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "skein512 shabal512 echo512 luffa512 fugue512 gost512",
};

static const struct nadir_known_answer known_answer = {
    .header = "5e957b403f3c28b17eb802e6ccaacddc0d6bff694e9049987f975c0422520e6a3a29bf119f483018"
              "0e67947ed5392a055d9e26baf376aee307f44cc071d42a37253b78071e16bf1e5bfb8fd94d499a38",
    .hash = "76ae070aa448fd507ad312d93e33117b14b9833f859735cc0e7b4e2fff3b23eb",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "polytimos",
    .known_answer = &known_answer,
};
