/* Makes a module of a chain. The file defines `chain` (chain.h) after including this, and begins
 * its nadir_algo with CHAIN_ALGO. No include guard: a file includes this once. */
#include "algos/chain/chain.h"
#include "algos/runtime/variants.h"

static const struct nadir_chain chain;

#define CHAIN .size = sizeof(struct nadir_chain)

static bool chain_hash(const struct nadir_work *work, uint64_t nonce, struct nadir_digest *digest) {
    return nadir_chain_hash(&chain, work, nonce, digest);
}

#define CHAIN_ENGINE(label, kind, ...)                                                          \
    &(const struct nadir_engine) {                                                              \
        .size = sizeof(struct nadir_engine), .name = (label), .recipe = &chain,                 \
        .open = nadir_chain_##kind##_open, .start = nadir_chain_##kind##_start,                 \
        .finish = nadir_chain_##kind##_finish, .close = nadir_chain_##kind##_close, __VA_ARGS__ \
    }
#define CHAIN_ON_CPU(variant)                                 \
    CHAIN_ENGINE(#variant, cpu, .backend = NADIR_BACKEND_CPU, \
                 .cpu_features = KIT_FEATURES_OF_##variant)

static const struct nadir_engine *const chain_engines[] = {
    CHAIN_ON_CPU(scalar),
#ifdef __x86_64__
    CHAIN_ON_CPU(sse2),
    CHAIN_ON_CPU(aes),
    CHAIN_ON_CPU(avx2),
    CHAIN_ON_CPU(vaes),
    CHAIN_ON_CPU(avx512),
    CHAIN_ON_CPU(gfni),
#else
    CHAIN_ON_CPU(neon),
    CHAIN_ON_CPU(armaes),
#endif
#ifdef NADIR_HAVE_CUDA
    CHAIN_ENGINE("cuda", cuda, .backend = NADIR_BACKEND_CUDA,
                 .list_candidate = nadir_chain_cuda_list_candidate,
                 .use_candidate = nadir_chain_cuda_use_candidate),
#endif
};

#define CHAIN_ALGO                                                           \
    .size = sizeof(struct nadir_algo), .abi = NADIR_ABI, .hash = chain_hash, \
    .engines = chain_engines, .engine_count = sizeof chain_engines / sizeof chain_engines[0]
