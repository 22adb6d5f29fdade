#ifndef NADIR_RUNTIME_CPU_FEATURES_H
#define NADIR_RUNTIME_CPU_FEATURES_H

#include "cuda/cpu_features.h"
#include "miner.h"

/* The nadir_cpu_feature bits that this CPU has. */
static inline uint32_t runtime_cpu_features(void) {
    const struct nadir_cpu_features cpu = nadir_detect_cpu_features();
    return (cpu.sse2 ? NADIR_CPU_SSE2 : 0) | (cpu.avx2 ? NADIR_CPU_AVX2 : 0) |
           (cpu.avx512 ? NADIR_CPU_AVX512 : 0) | (cpu.vnni ? NADIR_CPU_VNNI : 0) |
           (cpu.sha_ni ? NADIR_CPU_SHA_NI : 0) | (cpu.neon ? NADIR_CPU_NEON : 0) |
           (cpu.aes_ni ? NADIR_CPU_AES_NI : 0) | (cpu.vaes ? NADIR_CPU_VAES : 0) |
           (cpu.gfni ? NADIR_CPU_GFNI : 0) | (cpu.arm_aes ? NADIR_CPU_ARM_AES : 0) |
           (cpu.arm_sha2 ? NADIR_CPU_ARM_SHA2 : 0);
}

#endif
