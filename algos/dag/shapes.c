#include "algos/dag/shapes.h"

#include "algos/dag/kernels.h"

#define LIST_PROGPOW(name, ...) {#name, "nadir_search_" #name, __VA_ARGS__},
#define LIST_ETHASH(name, at_once) LIST_PROGPOW(name, ETHASH_BLOCK_THREADS, ETHASH_SM_THREADS, 0)

const struct dag_shape *dag_shapes(const struct dag_table *table) {
    static const struct dag_shape ethash[] = {ETHASH_SHAPES(LIST_ETHASH){0}};
    static const struct dag_shape progpow[] = {PROGPOW_SHAPES(LIST_PROGPOW){0}};
    return table->progpow ? progpow : ethash;
}
