#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512 "
              "shavite512 simd512 echo512 sm3+pad hamsi512 fugue512",
};

static const struct nadir_known_answer known_answer = {
    .header = "658cbfe46ef926104711d7a32c9b4ae1343a40ef80aacabf552255f2874260f44e45cad6da0c8d7d"
              "cce92b278cab0637eb70c956bbb039e61dc1e10fb58129f5cc525327e767bad7089b787f74b0c13d",
    .hash = "3a5c597ee3e9223009be8fe3de31e7dc3e28a784fa0811a1131203965b54653e",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "hsr",
    .aliases = (const char *const[]){"hshare", "x13sm3", NULL},
    .known_answer = &known_answer,
};
