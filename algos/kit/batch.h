/* What every engine reads from a batch. */
#ifndef NADIR_KIT_BATCH_H
#define NADIR_KIT_BATCH_H

#include "cuda/nadir_search.h"
#include "miner.h"

static inline struct nadir_search_range kit_range_of(const struct nadir_batch *batch) {
    return (struct nadir_search_range){
        .first_nonce = batch->first_nonce, .bound = batch->bound, .count = batch->count};
}

/* False if what was prepared for the work last seen still holds. `last_serial` starts as zero. */
static inline bool kit_is_new_work(uint64_t *last_serial, const struct nadir_work *work) {
    const bool is_new = work->serial == 0 || work->serial != *last_serial;
    *last_serial = work->serial;
    return is_new;
}

#endif
