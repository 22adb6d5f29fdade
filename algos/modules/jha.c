#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "keccak512 groestl512|skein512 blake512|jh512 groestl512|skein512 blake512|jh512 "
              "groestl512|skein512 blake512|jh512",
    .branch_mask = 0x01,
};

static const struct nadir_known_answer known_answer = {
    .header = "7a596aba3a37fd812b3928bfce559351192e7d6466f626b8515b7295c1a6f5026062c4a017e0b5ce"
              "0dbd0c109503036502396407655371fac0ccaf19f7eb1dc0696d96b5c33ede56f821cf9929f9823e",
    .hash = "ce5f5b0bcfcc7d94bfc06b18ee1e72e5a97f7a1736001525d71fd7f7ea011baa",
};

static const struct nadir_algo twin = {
    CHAIN_ALGO,
    .name = "jackpot",
    .difficulty_factor = 65536,
    .known_answer = &known_answer,
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,    .name = "jha", .difficulty_factor = 65536, .known_answer = &known_answer,
    .next = &twin,
};
