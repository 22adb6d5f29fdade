#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "shavite512 simd512 skein512",
};

static const struct nadir_known_answer known_answer = {
    .header = "b0e38921db50f52b33e42cac820dc60c06dc0c8dbe2ce313498ebcd8c15184d4465c2afd556c8347"
              "50861efc8e0da423555c643c58136ba782b6d81cff25e3b55d510d314f36ad781c27c87f22df9018",
    .hash = "31ce92bb4dbedeb221885563e68e66ccfc4494a38d204324f4a7e7b6dec5b01f",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "s3",
    .known_answer = &known_answer,
};
