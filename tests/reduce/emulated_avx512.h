/* The AVX-512 intrinsics that the library uses and SIMDe lacks, for CPUs without them. */
#ifndef NADIR_TESTS_REDUCE_EMULATED_AVX512_H
#define NADIR_TESTS_REDUCE_EMULATED_AVX512_H

#include <string.h>

#include "../support/emulated_avx512.h"

#define EMULATED static __attribute__((noinline, unused))

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define EMULATE_WIDENING(name, Result, To, Argument, From) \
    EMULATED Result _mm512_##name(Argument x) {            \
        From narrow[64 / sizeof(To)];                      \
        To wide[64 / sizeof(To)];                          \
        Result result;                                     \
        memcpy(narrow, &x, sizeof narrow);                 \
        for (size_t i = 0; i < 64 / sizeof(To); i++)       \
            wide[i] = (To)narrow[i];                       \
        memcpy(&result, wide, sizeof result);              \
        return result;                                     \
    }
#define EMULATE_EXTENSIONS(from, to, Argument)                                              \
    EMULATE_WIDENING(cvtepi##from##_epi##to, __m512i, int##to##_t, Argument, int##from##_t) \
    EMULATE_WIDENING(cvtepu##from##_epi##to, __m512i, int##to##_t, Argument, uint##from##_t)

EMULATE_WIDENING(cvtepu8_epi16, __m512i, int16_t, __m256i, uint8_t)
EMULATE_EXTENSIONS(8, 32, __m128i)
EMULATE_EXTENSIONS(8, 64, __m128i)
EMULATE_EXTENSIONS(16, 32, __m256i)
EMULATE_EXTENSIONS(16, 64, __m128i)
EMULATE_EXTENSIONS(32, 64, __m256i)
EMULATE_WIDENING(cvtps_pd, __m512d, double, __m256, float)
EMULATE_WIDENING(cvtph_ps, __m512, float, __m256i, _Float16)

/* It touches no byte that the mask leaves out. */
EMULATED __m512i _mm512_maskz_loadu_epi8(uint64_t mask, const void *from) {
    __m512i result = {0};
    for (int i = 0; i < 64; i++)
        if (mask >> i & 1)
            ((char *)&result)[i] = ((const char *)from)[i];
    return result;
}

EMULATED __m512d _mm512_shuffle_pd(__m512d a, __m512d b, int choices) {
    __m512d result;
    for (int i = 0; i < 8; i++)
        result[i] = (i % 2 ? b : a)[i / 2 * 2 + (choices >> i & 1)];
    return result;
}

#undef _mm512_madd_epi16 /* SIMDe's alias has the wrong arguments */
#define _mm512_madd_epi16 simde_mm512_madd_epi16
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

#endif
