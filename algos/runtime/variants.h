/* For a file that algos/variants.mk compiles once for each CPU variant, with -DKIT_VARIANT=name. */
#ifndef NADIR_RUNTIME_VARIANTS_H
#define NADIR_RUNTIME_VARIANTS_H

#include "miner.h"

#define KIT_HIDDEN __attribute__((visibility("hidden")))

#define KIT_PASTE(a, b) KIT_PASTE_EXPANDED(a, b)
#define KIT_PASTE_EXPANDED(a, b) a##b
#define KIT_QUOTE(name) KIT_QUOTE_EXPANDED(name)
#define KIT_QUOTE_EXPANDED(name) #name

enum {
#define CPU_VARIANT(name, family, features, flags) KIT_FEATURES_OF_##name = (features),
#include "cuda/cpu_variants.def"
#undef CPU_VARIANT
};

/* What the variant being compiled needs of the CPU. An emulated one needs nothing. */
#ifdef LANES_INTRINSICS
#define KIT_FEATURES 0
#else
#define KIT_FEATURES KIT_PASTE(KIT_FEATURES_OF_, KIT_VARIANT)
#endif

#endif
