#define STAGE_NAME gost256
#define KIT_VARIANTS "scalar avx2 avx512 gfni"
#define STAGE_DIGEST_BYTES 32

#include "algos/chain/stages/gost_stage.h"
