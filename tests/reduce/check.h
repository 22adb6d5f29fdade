#ifndef NADIR_TESTS_REDUCE_CHECK_H
#define NADIR_TESTS_REDUCE_CHECK_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(bool holds, int line, const char *condition) {
    if (holds)
        return;
    printf("line %d: %s\n", line, condition);
    exit(1);
}

#define CHECK(condition) check(condition, __LINE__, #condition)

#endif
