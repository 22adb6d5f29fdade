/* BLAKE-256 cut to 8 rounds. Its two names differ in their merkle trees. */
#define BLAKE256_SEARCH_ROUNDS BLAKE256R8_ROUNDS
#include "algos/modules/blake256_header.h"

#include "algos/kit/plain_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
#include "algos/kit/merkle.h"

/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "16b68492e7a4a284e9050fcf2aef1b9c122118b2515c0e327b4f3a4e075908c2b1caff5ae55cfaa7"
              "9d754a1587410c388d890f65bae4ee9d82f4cad9a6828c38bd6a01488f12cbf0bcf18023ccd0f07e",
    .hash = "1b77ad6d6d94700f87cc88690d0cdde92462c29ba01371295b13501c6326cbbe",
};

static const struct nadir_algo vanilla = {
    KIT_ALGO,
    .name = "vanilla",
    .aliases = (const char *const[]){"blake256r8vnl", NULL},
    .known_answer = &known_answer,
    .hash = hash,
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "blakecoin",
    .aliases = (const char *const[]){"blake256r8", NULL},
    .merkle_leaf = merkle_sha256_once,
    .next = &vanilla,
    .known_answer = &known_answer,
    .hash = hash,
};
#endif
