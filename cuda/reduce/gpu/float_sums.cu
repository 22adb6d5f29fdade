// Sums and dots of narrow floats, in floats.
#include "tree_sums.cuh"

DEFINE_KERNELS(SUM_F32, 3, Tree<4, float>, Tree<2, float>)
