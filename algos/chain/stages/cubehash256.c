#define STAGE_NAME cubehash256
#define STAGE_REFERENCE cubehash256
#define STAGE_MESSAGE_BYTES 32
#define STAGE_HEADER_BYTES 0
#define STAGE_DIGEST_BYTES 32

#include "algos/chain/stages/cubehash.h"

#include "algos/chain/stage_module.h"
