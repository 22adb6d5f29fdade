#include "algos/chain/stage.h"

#include "algos/runtime/variants.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for a section's ends */
extern KIT_HIDDEN const struct stage *const __start_stages[], *const __stop_stages[];
extern KIT_HIDDEN __attribute__((weak)) const struct stage_code *const __start_stage_codes[],
    *const __stop_stage_codes[];
/* NOLINTEND(bugprone-reserved-identifier) */

const struct stage *stage_at(size_t index) {
    return __start_stages + index < __stop_stages ? __start_stages[index] : NULL;
}

const struct stage_code *stage_code_at(size_t index) {
    return __start_stage_codes + index < __stop_stage_codes ? __start_stage_codes[index] : NULL;
}
