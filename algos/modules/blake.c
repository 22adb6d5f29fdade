/* BLAKE-256 of the header. */
#define BLAKE256_SEARCH_ROUNDS BLAKE256_ROUNDS
#include "algos/modules/blake256_header.h"

#include "algos/kit/plain_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "e59faaa64a8e3cb0351e878a74a419d208141f78643f37ee995b052d5fed1261609fe0b8fdef34d0"
              "85438f2407f365d59b53bb400dde887bf29440d35b2f996c2ac64b12eeecedea5b2b9f21a3e3f31c",
    .hash = "9b83f08dcb72c53a9d26a6c3b01f003464dea67e550c664f6be3f8bc464a0b47",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "blake",
    .aliases = (const char *const[]){"blake256r14", NULL},
    .known_answer = &known_answer,
    .hash = hash,
    .other_difficulty_factors = (const double[]){256, 0}, /* NOMP's */
};
#endif
