/* The table of operations. */
#ifndef NADIR_REDUCE_OPERATIONS_H
#define NADIR_REDUCE_OPERATIONS_H

#include "plan.h"

/* The default type of a result. */
enum result_kind {
    RESULT_TOTAL,   /* a float's own type, or 64 bits for integers, which wrap */
    RESULT_REAL,    /* a float's own type, or NADIR_F64 */
    RESULT_ELEMENT, /* the input's; unsigned for the absolute value of an integer */
    RESULT_COUNT,
    RESULT_BOOL,
};

/* What multiplying the inputs by their scales does to the result. */
enum scaling {
    UNKNOWN,   /* nothing simple, so each element must be dequantised */
    INVARIANT, /* nothing */
    LINEAR,    /* multiplies it by the scale */
    QUADRATIC, /* by the square, or by both inputs' scales */
    COMPOUND,  /* by the scale for each element */
};

enum trait {
    DESCENDING = 1,
    INDEXED = 2,
    NEEDS_ELEMENTS = 4, /* has no result for an empty input, unless there is an init */
    REFUSES_INIT = 8,
    FLOOR_ZERO = 16, /* starts from 0 */
    MATCH_ZERO = 32, /* in place of the caller's condition */
    MATCH_NONZERO = 64,
    STOPS = 128,     /* at the first match */
    ONE_SCALE = 256, /* its scaling holds only if all the elements share a scale */
};

struct operation {
    const char *name;
    enum map map;
    enum combiner for_reals, for_integers;
    enum finish finish;
    enum result_kind result;
    enum scaling scaling;
    unsigned traits;
};

/* NULL if there is none such. */
const struct operation *nadir_impl_operation(enum nadir_op op);

enum nadir_type nadir_impl_result_type(enum result_kind kind, enum map map,
                                       const struct nadir_reduction *request);

#endif
