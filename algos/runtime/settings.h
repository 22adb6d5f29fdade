/* The settings of a single hash (algos/kit/module.h) and of a stage (algos/chain/stage_module.h).
 * A file defines those that it needs before it includes one of these two headers.
 *
 * KIT_VARIANTS: a string that names CPU variants of cuda/cpu_variants.def. Make reads this line,
 * from the module's or the stage's own file. The default is "sse2 avx2 avx512 neon".
 *
 * KIT_CUDA_BLOCK_SETUP: a function of the job that every thread runs first, to fill shared memory.
 */
#ifndef NADIR_RUNTIME_SETTINGS_H
#define NADIR_RUNTIME_SETTINGS_H

#include "algos/runtime/variants.h"
#include "cuda/lanes.h"

#ifndef KIT_TILE /* nonces for each call on the CPU */
#define KIT_TILE LANES32
#endif
#ifndef KIT_SCRATCH_BYTES /* for each CPU thread */
#define KIT_SCRATCH_BYTES 0
#endif
#ifndef KIT_CUDA_SCRATCH_BYTES /* for each CUDA thread; neighbours' scratches are adjacent */
#define KIT_CUDA_SCRATCH_BYTES 0
#endif
#ifndef KIT_CUDA_BLOCK_THREADS
#define KIT_CUDA_BLOCK_THREADS 256
#endif
#ifndef KIT_CUDA_MAX_BLOCKS_PER_SM /* 0: as many as fit */
#define KIT_CUDA_MAX_BLOCKS_PER_SM 0
#endif
#ifndef KIT_CUDA_SHARED_BYTES /* dynamic shared memory for each block; every card has 47 KiB */
#define KIT_CUDA_SHARED_BYTES 0
#endif

#endif
