/* A period's random program (EIP-1057) as a list of steps, which the CPU interprets and
 * program_ptx.c translates. Every round runs the same list. */
#ifndef NADIR_DAG_PROGRAM_H
#define NADIR_DAG_PROGRAM_H

#include "algos/table/dag/progpow.h"

/* Up to OPERAND_POPCOUNT in the order of the EIP's selector. `a` and `b` name registers. */
enum progpow_operand {
    OPERAND_ADD,
    OPERAND_MULTIPLY,
    OPERAND_MULTIPLY_HIGH,
    OPERAND_MINIMUM,
    OPERAND_ROTATE_LEFT,
    OPERAND_ROTATE_RIGHT,
    OPERAND_AND,
    OPERAND_OR,
    OPERAND_XOR,
    OPERAND_LEADING_ZEROS,
    OPERAND_POPCOUNT,
    OPERAND_L1,    /* the L1 cache's word that register `a` picks */
    OPERAND_ENTRY, /* word `a` of the lane's part of the dataset entry */
};

/* In the order of the EIP's selector. */
enum progpow_merge {
    MERGE_TIMES_33_ADD,
    MERGE_XOR_TIMES_33,
    MERGE_ROTATE_LEFT_XOR,
    MERGE_ROTATE_RIGHT_XOR,
};

/* mix[target] = merge(mix[target], operand) */
struct progpow_step {
    enum progpow_operand operand;
    enum progpow_merge merge;
    unsigned a, b, target;
    unsigned rotation; /* of the merge, 1 to 31 */
};

enum { PROGPOW_MAX_STEPS = 2 * PROGPOW_REGISTERS + PROGPOW_LANE_WORDS };

struct progpow_program {
    unsigned step_count;
    struct progpow_step steps[PROGPOW_MAX_STEPS];
};

void progpow_generate(const struct progpow_table *table, uint64_t period,
                      struct progpow_program *program);

#endif
