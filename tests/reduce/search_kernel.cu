// The kernel of search_from_c.c. -DSCORE=int must not compile.
#include "search.cuh"

#ifndef SCORE
#define SCORE uint32_t
#endif

extern "C" __global__ void nearest(nadir_search_range range, nadir_search_memory memory, char *,
                                   uint64_t wanted) {
    nadir::search<128>(range, memory, [=](uint64_t nonce) { return SCORE(nonce ^ wanted); });
}
