#define STAGE_NAME fugue512
#define KIT_VARIANTS "aes vaes gfni armaes"
#define STAGE_REFERENCE fugue512
#define STAGE_DIGEST_BYTES 64
#define FUGUE_COLUMNS FUGUE512_COLUMNS

#include "algos/chain/stages/fugue.h"
