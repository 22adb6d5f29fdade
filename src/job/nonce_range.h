#ifndef NADIR_JOB_NONCE_RANGE_H
#define NADIR_JOB_NONCE_RANGE_H

#include <stdint.h>

/* The `count` nonces from `first` on. A range never wraps round. */
struct nonce_range {
    uint64_t first, count;
};

/* Both ends are included, except that a range of all 2^64 nonces loses its last. */
static inline struct nonce_range nonces_between(uint64_t first, uint64_t last) {
    return (struct nonce_range){first, last - first + (last - first < UINT64_MAX)};
}

/* Removes up to `most` nonces from the front of the range, and returns them. */
static inline struct nonce_range nonces_take(struct nonce_range *range, uint64_t most) {
    const struct nonce_range taken = {range->first, most < range->count ? most : range->count};
    range->first += taken.count;
    range->count -= taken.count;
    return taken;
}

#endif
