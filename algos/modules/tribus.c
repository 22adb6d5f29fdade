#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "jh512 keccak512 echo512",
};

static const struct nadir_known_answer known_answer = {
    .header = "535f45a9e98dc6b406ba32e9d777789f2c5ec6c4d4b2421a07b24767b355950f57c084cd8dfef2c8"
              "a4eb556c26e54420da6e09451d47736a543fec41befc7eb17962c9c7fbd573d291d7287c500686d0",
    .hash = "7a6fd6505f9e3b9e9a4ffff09e4240ba9c408a5462e8d9b9d7cc94093e70db11",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "tribus",
    .known_answer = &known_answer,
};
