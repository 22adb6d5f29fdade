#define STAGE_NAME lyra2v2
#define LYRA2_SIZE 4

#include "algos/chain/stages/lyra2_stage.h"
