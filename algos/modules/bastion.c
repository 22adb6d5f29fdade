#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "hefty1+pad luffa512 fugue512|skein512 whirlpool fugue512 echo512|luffa512 "
              "shabal512 skein512 shabal512|whirlpool shabal512 hamsi512|luffa512",
    .branch_mask = 0x08,
};

static const struct nadir_known_answer known_answer = {
    .header = "4ddbcf8f7f1e493d64940a9f3a08492d9ca5cf751aba1797afaa6d5a9dae1e06b7f2f9c6444d86fe"
              "f705b07738bcb405ddfd2926cedb912d5267d588cfcf6ce637142149df3ce1f028fbccbbfe2cea59",
    .hash = "d726ab8cc4d72517865231c9a7596deebd3dece14373c675e3a6af620fe356e9",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "bastion",
    .known_answer = &known_answer,
};
