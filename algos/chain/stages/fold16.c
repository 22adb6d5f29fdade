/* A digest's first 32 bytes, XORed with those 16 further on. */
#include "algos/chain/tile.h"

#define STAGE_NAME fold16
#define FOLD_BYTES 16
#define KIT_VARIANTS "scalar"
#include "algos/chain/stages/fold.h"
