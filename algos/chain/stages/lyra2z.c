#define STAGE_NAME lyra2z
#define LYRA2_SIZE 8

#include "algos/chain/stages/lyra2_stage.h"
