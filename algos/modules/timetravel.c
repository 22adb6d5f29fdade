#include "algos/chain/module.h"
#include "algos/modules/orders.h"

static void reorder(const uint8_t *header, uint8_t *order, size_t count) {
    order_by_time(1389040865, header, order, count);
}

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "blake512 bmw512 groestl512 skein512 jh512 keccak512 luffa512 cubehash512",
    .reorder = reorder,
};

static const struct nadir_known_answer known_answer = {
    .header = "6a5114d026e323e45d1418369a77507591c4be9fee0058228e48b516878a90461274d70f3c577935"
              "831488c3bf2741ba4ae10dd0c95bc7ff5483abf24f3dda596586ed16a8280756474515ee35a4d0c2",
    .hash = "1709c5d63ae2230a52e02350cf176c58ed305aad67027f96db910903b7294d9e",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "timetravel",
    .aliases = (const char *const[]){"timetravel8", NULL},
    .difficulty_factor = 256,
    .known_answer = &known_answer,
};
