/* The XOR of a digest's two halves. */
#include "algos/chain/tile.h"

#define STAGE_NAME fold32
#define FOLD_BYTES 32
#define KIT_VARIANTS "scalar"
#include "algos/chain/stages/fold.h"
