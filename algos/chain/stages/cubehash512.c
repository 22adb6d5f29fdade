#define STAGE_NAME cubehash512
#define STAGE_REFERENCE cubehash512
#define STAGE_HEADER_BYTES 144
#define STAGE_DIGEST_BYTES 64
#define STAGE_PREPARE prepare_midstate

#include "algos/chain/stages/cubehash.h"

#ifdef KIT_DESCRIBE
static void prepare_midstate(struct stage_job *job) {
    cubehash_begin(job->midstate32, STAGE_DIGEST_BYTES, (const uint8_t *)job->header,
                   MIDSTATE_BLOCKS);
}
#endif

#include "algos/chain/stage_module.h"
