/* SHA-256 three times over. */
#define SHA256_TIMES 3
#include "algos/modules/sha256_repeated.h"

#define KIT_VARIANTS "sse2 avx2 avx512 shani shaavx neon armsha2"
#include "algos/kit/plain_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "de977ab403491d80067b368e9dbe6fe93bdeb9d93cbb47c182b0b6bfdab7303d9b8eb5a194a3449c"
              "7257d13ad58ee05772a1d5042355645fc2861bf33a4154cc6fa56898c0068ff4b06d7dd96ee1a5e2",
    .hash = "086fd901ceb8fe53db736aa889de892ae219c71586e70efc1a8cef510e4dfa6f",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "sha256t",
    .known_answer = &known_answer,
    .hash = hash,
};
#endif
