/* cmocka, the headers it needs first, and what several tests share. */
#ifndef NADIR_TESTS_UNIT_H
#define NADIR_TESTS_UNIT_H

#include <stdlib.h>
#include <string.h>

#include "src/base/hex.h"
#include "src/base/problem.h"
#include "src/module/catalog.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* the host has a function of that name */

#define TEST(name) static void name(__attribute__((unused)) void **state)

static inline void assert_number(const uint8_t number[NADIR_HASH_BYTES], const char *expected) {
    char hex[HEX_SIZE(NADIR_HASH_BYTES)];
    assert_string_equal(hex_encode_reversed(number, NADIR_HASH_BYTES, hex), expected);
}

static inline const struct algo *load_algo(const char *name) {
    static struct algo algo;
    struct problem problem;
    assert_true(catalog_find(name, &algo, &problem));
    return &algo;
}

#endif
