/* SHA-256 four times over. */
#define SHA256_TIMES 4
#include "algos/modules/sha256_repeated.h"

#define KIT_VARIANTS "sse2 avx2 avx512 shani shaavx neon armsha2"
#include "algos/kit/plain_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "f88c1a288a2ab971c150b62fd4a2e5d3134351c0836a6f7c6600c2b2f44c7c65440869abee7f9864"
              "d113e28cbcc992d071901108171ce5ce43df52b78a179e88b409670b0a35e47cce6adc818f43b382",
    .hash = "66c6c8af128c6bb296c7b04fa047f61c4129221c4911de1819baba3a2f5b8ded",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "sha256q",
    .known_answer = &known_answer,
    .hash = hash,
};
#endif
