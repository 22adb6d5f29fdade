/* Bitcoin's proof of work: SHA-256 of the SHA-256 of the header. */
#define SHA256_TIMES 2
#include "algos/modules/sha256_repeated.h"

#define KIT_VARIANTS "sse2 avx2 avx512 shani shaavx neon armsha2"
#include "algos/kit/plain_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
static const struct nadir_known_answer bitcoin_genesis = {
    .header = "0100000000000000000000000000000000000000000000000000000000000000000000003ba3edfd"
              "7a7b12b27ac72c3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a29ab5f49ffff001d1dac2b7c",
    .hash = "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "sha256d",
    .multi_algo_name = "sha256d",
    .aliases = (const char *const[]){"bitcoin", "sha256", NULL},
    .known_answer = &bitcoin_genesis,
    .hash = hash,
};
#endif
