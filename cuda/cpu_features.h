/* The instruction sets that both the CPU and the operating system support. */
#ifndef NADIR_CPU_FEATURES_H
#define NADIR_CPU_FEATURES_H

#include <stdbool.h>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

struct nadir_cpu_features {
    bool aes_ni, vaes, gfni, arm_aes;
    bool sse2, avx2, avx512, vnni, sha_ni, neon, arm_sha2;
    bool fma, f16c;
};

static inline struct nadir_cpu_features nadir_detect_cpu_features(void) {
    struct nadir_cpu_features features = {0};
#if defined(__x86_64__)
    __builtin_cpu_init(); /* the caller may be a constructor */
    features.sse2 = true;
    features.avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    features.avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    features.vnni = __builtin_cpu_supports("avx512vnni");
    features.fma = __builtin_cpu_supports("fma");
    /* clang's __builtin_cpu_supports has no name for F16C, SHA or VAES. */
    unsigned eax, ebx, ecx, edx;
    features.f16c = features.avx2 && __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
    features.sha_ni = __builtin_cpu_supports("sse4.1") &&
                      __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_SHA);
    features.aes_ni = __builtin_cpu_supports("sse4.1") && __builtin_cpu_supports("aes");
    features.vaes = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ecx & bit_VAES);
    features.gfni = __builtin_cpu_supports("gfni") && __builtin_cpu_supports("avx512vbmi");
#elif defined(__aarch64__)
    features.arm_aes = getauxval(AT_HWCAP) & HWCAP_AES;
    features.neon = getauxval(AT_HWCAP) & HWCAP_ASIMD;
    features.arm_sha2 = getauxval(AT_HWCAP) & HWCAP_SHA2;
#endif
    return features;
}

#endif
