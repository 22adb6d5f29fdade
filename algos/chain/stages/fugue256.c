#define STAGE_NAME fugue256
#define KIT_VARIANTS "aes vaes gfni armaes"
#define STAGE_REFERENCE fugue256
#define STAGE_MESSAGE_BYTES 0
#define STAGE_DIGEST_BYTES 32
#define FUGUE_COLUMNS FUGUE256_COLUMNS

#include "algos/chain/stages/fugue.h"
