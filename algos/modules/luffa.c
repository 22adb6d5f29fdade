#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "luffa512",
};

static const struct nadir_known_answer known_answer = {
    .header = "0b8f6bfa1147b0f9879fc36abb3cb82330c220630d6be2bbacd411cf1366ba3619605c45b9d53f1b"
              "b400915cce9cbc0016f67c737f4366c4b082a6c761e9ac71450de782a764ed969f684d836985bbd4",
    .hash = "0c708f0a16e3e8793f521692c5ae2d30001310a2b1c0d8d415a89be85277d60c",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "luffa",
    .aliases = (const char *const[]){"doom", NULL},
    .known_answer = &known_answer,
};
