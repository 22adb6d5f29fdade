#define STAGE_NAME whirlpool
/* aes, for its byte shuffle, which SSE2 lacks. */
#define KIT_VARIANTS "aes avx2 avx512 gfni neon"
#define WHIRLPOOL_VERSION WHIRLPOOL_2003

#include "algos/chain/stages/whirlpool_stage.h"
