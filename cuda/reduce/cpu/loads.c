/* Load: packs strided elements, and converts elements to a type that folds take. */
#include "kernels.h"

/* With a constant stride, compilers load whole vectors and shuffle them. */
INLINE void gather_rows(int width, const char *from, ptrdiff_t pitch, ptrdiff_t stride, int rows,
                        int length, char *restrict to) {
    for (int row = 0; row < rows; row++, from += pitch, to += (ptrdiff_t)length * width)
        for (ptrdiff_t i = 0; i < length; i++)
            store_bits(width, to + i * width, load_bits(width, from + i * stride));
}

INLINE void gather_apart(int width, const char *from, ptrdiff_t pitch, ptrdiff_t stride, int rows,
                         int length, char *restrict to) {
    for (int row = 0; row < rows; row++, from += pitch) {
        const char *at = from;
#pragma GCC unroll 4
        for (int i = 0; i < length; i++, at += stride, to += width) {
            uint64_t bits = load_bits(width, at);
            __asm__("" : "+r"(bits)); /* filling a vector lane by lane is slower */
            store_bits(width, to, bits);
        }
    }
}

INLINE void copy_rows(int width, const char *from, ptrdiff_t pitch, bool repeats, int rows,
                      int length, char *to) {
    enum { ROWS_AHEAD = 4 }; /* a processor does not foresee the jump to the next */
    const int lanes = LANE_BYTES / width;
    for (int row = 0; row < rows; row++, from += pitch, to += (ptrdiff_t)length * width) {
        const vector first = repeats ? splat(width, load_bits(width, from)) : (vector){0};
        ptrdiff_t i = 0;
        for (; i + lanes <= length; i += lanes) {
            __builtin_prefetch(from + ROWS_AHEAD * pitch + i * width);
            vector part = repeats ? first : load(from + i * width);
            KEEP_IN_REGISTER(part); /* a call to memcpy would cost short rows more */
            store(to + i * width, part);
        }
        if (i < length)
            store(to + i * width,
                  repeats ? first : load_part(width, from + i * width, length - (int)i));
    }
}

/* Halves of complex numbers and of stereo samples. */
INLINE void gather_every_other(int width, const char *from, ptrdiff_t pitch, int rows, int length,
                               char *to) {
    const ptrdiff_t lanes = LANE_BYTES / width;
    for (int row = 0; row < rows; row++, from += pitch, to += (ptrdiff_t)length * width) {
        for (ptrdiff_t i = 0; i < length; i += lanes) {
            const ptrdiff_t at = smaller(i, length - lanes) * width;
            prefetch_ahead(from + 2 * at, 2 * LANE_BYTES);
            store(to + at, load_every_other(width, from + 2 * at));
        }
    }
}

INLINE void gather(int width, const char *from, ptrdiff_t pitch, ptrdiff_t stride, int rows,
                   int length, char *to) {
    const ptrdiff_t size = width;
    const bool is_long = length >= 16;
    if (stride == size)
        copy_rows(width, from, pitch, false, rows, length, to);
    else if (stride == 0)
        copy_rows(width, from, pitch, true, rows, length, to);
    else if (length * size >= LANE_BYTES && stride == 2 * size)
        gather_every_other(width, from, pitch, rows, length, to);
    else if (is_long && stride == 3 * size && width < 8)
        gather_rows(width, from, pitch, 3 * size, rows, length, to);
    else if (is_long && stride == 4 * size && width < 8)
        gather_rows(width, from, pitch, 4 * size, rows, length, to);
    else if (is_long && stride == -size)
        gather_rows(width, from, pitch, -size, rows, length, to);
    else
        gather_apart(width, from, pitch, stride, rows, length, to);
}

#define DEFINE_GATHER(width)                                                                  \
    static void gather_##width(const char *from, ptrdiff_t pitch, ptrdiff_t stride, int rows, \
                               int length, char *to) {                                        \
        gather(width, from, pitch, stride, rows, length, to);                                 \
    }
DEFINE_GATHER(1)
DEFINE_GATHER(2)
DEFINE_GATHER(4)
DEFINE_GATHER(8)

gather_kernel *const gathers[] = {[1] = gather_1, [2] = gather_2, [4] = gather_4, [8] = gather_8};

INLINE void convert(int from_type, int to_type, const char *from, ptrdiff_t pitch, int rows,
                    int length, int zero_point, char *to) {
    const ptrdiff_t narrow = type_bytes(from_type);
    const ptrdiff_t wide = type_bytes(to_type);
    const int lanes = lanes_of(to_type);
    zero_point = narrow == 1 ? zero_point : 0;
    for (int row = 0; row < rows; row++, from += pitch, to += length * wide) {
        ptrdiff_t i = 0;
#pragma GCC unroll 2
        for (; i + lanes <= length; i += lanes)
            store(to + i * wide,
                  narrow > 1
                      ? load_as(from_type, to_type, from + i * narrow, ALL_LANES)
                      : widen(from_type, to_type, load_for(from_type, to_type, from + i, ALL_LANES),
                              zero_point));
        if (i < length)
            store(to + i * wide,
                  widen(from_type, to_type,
                        load_part((int)narrow, from + i * narrow, length - (int)i), zero_point));
    }
}

/* clang-format off */
#define FROM_BYTES(X, to) X(BOOL, to) X(I8, to) X(U8, to)
#define FROM_SHORTS(X, to) FROM_BYTES(X, to) X(I16, to) X(U16, to)
#define FROM_WORDS(X, to) FROM_SHORTS(X, to) X(I32, to) X(U32, to)
#define EACH_CONVERSION(X)                                                          \
    X(BOOL, U8) FROM_BYTES(X, I16) X(I16, I32) X(U16, I32) FROM_WORDS(X, I64)       \
    FROM_SHORTS(X, F32) X(F16, F32) X(BF16, F32)                                    \
    FROM_WORDS(X, F64) X(I64, F64) X(U64, F64) X(F16, F64) X(BF16, F64) X(F32, F64)
/* clang-format on */

#define DEFINE_CONVERSION(source, target)                                                     \
    static void source##_to_##target(const char *from, ptrdiff_t pitch, int rows, int length, \
                                     int zero_point, char *to) {                              \
        convert(NADIR_##source, NADIR_##target, from, pitch, rows, length, zero_point, to);   \
    }
EACH_CONVERSION(DEFINE_CONVERSION)

#define LIST_CONVERSION(source, target) [NADIR_##target][NADIR_##source] = source##_to_##target,
convert_kernel *const conversions[TYPE_COUNT][TYPE_COUNT] = {EACH_CONVERSION(LIST_CONVERSION)};
