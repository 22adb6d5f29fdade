#define STAGE_NAME groestl256
#define KIT_VARIANTS "aes vaes gfni armaes"
#define STAGE_REFERENCE groestl256
#define STAGE_HEADER_BYTES 0
#define STAGE_MESSAGE_BYTES 32
#define STAGE_DIGEST_BYTES 32
#define GROESTL_COLUMNS 8

#include "algos/chain/stages/groestl.h"
