#define STAGE_NAME gost512
/* Not neon, whose 16 lanes take more instructions than scalar tables do. */
#define KIT_VARIANTS "scalar avx2 avx512 gfni"
#define STAGE_DIGEST_BYTES 64

#include "algos/chain/stages/gost_stage.h"
