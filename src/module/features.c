#include "src/module/features.h"

#include "algos/runtime/cpu_features.h"

bool cpu_has(uint32_t features) { return (features & ~runtime_cpu_features()) == 0; }
