#include "algos/chain/module.h"

static const struct nadir_chain chain = {
    CHAIN,
    .stages = "skein512 jh512 cubehash512 fugue512 gost512 echo512",
};

static const struct nadir_known_answer known_answer = {
    .header = "3995926757156315cfab13efd0df2ce2eb92bd41a68d4b0c4d9d478d184a3beaef9ed1b65e0c6f72"
              "b55935d15c8b12a3ab3fb4cf811bae2e5dce39ba1fe02823061a96818f9f9cf93f247de900f9c8d3",
    .hash = "65ececf618fd4df9ced87e48d8b46771a688b83063de89b759176f65ca91e5c7",
};

const struct nadir_algo nadir_module = {
    CHAIN_ALGO,
    .name = "phi",
    .aliases = (const char *const[]){"phi1612", NULL},
    .known_answer = &known_answer,
};
