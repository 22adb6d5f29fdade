#ifndef NADIR_MODULE_FEATURES_H
#define NADIR_MODULE_FEATURES_H

#include "miner.h"

/* Whether this CPU has all of these nadir_cpu_feature bits. */
bool cpu_has(uint32_t features);

#endif
