/* Siacoin's proof of work: BLAKE2b-256 of the parent's id, a nonce, the time and the merkle root.
 * The nonce has 64 bits; the dialect fills the upper 32. */
#define JOB_NONCE_OFFSET 32
#define BLAKE2B_HIGH_BYTE_FIRST 1
#include "algos/modules/blake2b_header.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "6b969c856eb14b9264af7fc1b03dc952560765fb170d1f1fc112bb1cefcc5f654957e45cabcf1965"
              "adf159cebe681634562659a1307b39177651fdbd46745d39284dbbfed5a3495dfa0bbb4a2881fe4b",
    .hash = "2e9d280b37af981a2e64fd31d9dafddca3d217e780775b888523ac214aa4e0ea",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,         .name = "sia",    .known_answer = &known_answer,
    .hash = hash,     .nonce_bytes = 4, .nonce_offset = JOB_NONCE_OFFSET,
    .dialect = "sia",
};
#endif
