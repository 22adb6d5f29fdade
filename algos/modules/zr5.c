#include "algos/chain/module.h"

/* The first pass takes header bytes 2 and 3 as zeros, and gives them their values for the second.
 */
static size_t clear_proof(uint8_t *header) {
    header[2] = header[3] = 0;
    return 80;
}

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "keccak512 blake512,groestl512,jh512,skein512 zr5_again "
              "blake512,groestl512,jh512,skein512",
    .adjust_header = clear_proof,
};

static const struct nadir_known_answer known_answer = {
    .header = "f4cb0db4991e5ebdde2b0c0c35d9e2451efb0a8102c66125a93736c83e8b66d268081a768700665f"
              "3eadf16f345f2a08a20593e07a9bbb2f3180593ecdac93bfc18aaae004f73bf31542ff9f4546340d",
    .hash = "980a333703a20545ddabfb0fbe5eceb52ccbc869564325ec03720eda87fcd2d9",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "zr5",
    .aliases = (const char *const[]){"ziftr", NULL},
    .dialect = "zr5",
    .known_answer = &known_answer,
};
