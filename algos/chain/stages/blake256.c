#define STAGE_NAME blake256
#define STAGE_REFERENCE blake256
#define STAGE_ROUNDS BLAKE256_ROUNDS
#include "algos/chain/stages/blake256.h"

#include "algos/chain/stage_module.h"
