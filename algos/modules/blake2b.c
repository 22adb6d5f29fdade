/* BLAKE2b-256 of a header like Bitcoin's. */
#define BLAKE2B_HIGH_BYTE_FIRST 0
#include "algos/modules/blake2b_header.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "6f335e5ac23011608bf10044f8b0f1c0a77ea87c9807be645cafa19b3325e5facdbbdf78d97f99f6"
              "edd931433072cab6d72ae1fd36e7d77a97fecb42b96137c0666a0df58cbcca9f5bb022f7e4bf9b28",
    .hash = "9b81a9c79dd96fc440f5abbda6dc169bc3afa868c5e4db21e8e1a1218bcf9656",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "blake2b",
    .known_answer = &known_answer,
    .hash = hash,
};
#endif
