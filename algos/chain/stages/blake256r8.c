#define STAGE_NAME blake256r8
#define STAGE_REFERENCE blake256r8
#define STAGE_ROUNDS BLAKE256R8_ROUNDS
#include "algos/chain/stages/blake256.h"

#include "algos/chain/stage_module.h"
