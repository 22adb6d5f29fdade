/* Decred's proof of work until 2023: BLAKE-256 of a 180-byte header. */
#define BLAKE256_SEARCH_ROUNDS BLAKE256_ROUNDS
#define BLAKE256_SEARCH_BYTES 180
#include "algos/modules/blake256_header.h"

#include "algos/kit/plain_adds.h"

#include "algos/kit/module.h"

#ifdef KIT_DESCRIBE
/* From ccminer 2.3.1. */
static const struct nadir_known_answer known_answer = {
    .header = "f4f86579c35f5bd63631b4ea951d6c071c49c5ab97ad6d80aac550ecd62590d6a0e74021a0d22cd2"
              "04e723aedaf095fdcc8f0d2c4f073d86e8b685e1b71d695d761965f775592b6e8c86126933fa6997"
              "10517571aaf3a9b2690f48cba760f68ee169acd48fcafa09f1c1a2eaf516d89b7e706a15e559ab89"
              "05c04e64161aadca7d177ce7795d1b50c249b183f3f2a471d14122349e1877501970e988edc26baa"
              "5cd6a109dd32b84a0b404330eaba3bee55cab5cb",
    .hash = "43a600dd267dfbcd8e4756eaca8d9e39a1128f4d493ea5103ce1e787ec984670",
};

const struct nadir_algo nadir_module = {
    KIT_ALGO,
    .name = "decred",
    .header_bytes = BLAKE256_SEARCH_BYTES,
    .nonce_bytes = 4,
    .nonce_offset = NONCE_OFFSET,
    .dialect = "decred",
    .known_answer = &known_answer,
    .hash = hash,
};
#endif
