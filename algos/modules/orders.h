/* Orders that more than one chain takes from its header. */
#ifndef NADIR_MODULES_ORDERS_H
#define NADIR_MODULES_ORDERS_H

#include "algos/chain/chain.h"
#include "algos/hash/words.h"

/* The last 16 hex digits of the previous block's hash, as an explorer prints it. */
static inline void order_by_previous_hash(const uint8_t *header, uint8_t *order, size_t count) {
    for (size_t i = 0; i < count; i++)
        order[i] = header[11 - i / 2] >> (i % 2 ? 0 : 4) & 15;
}

static inline uint32_t seconds_since(uint32_t base, const uint8_t *header) {
    return load_le32(header + 68) - base;
}

/* Timetravel counts through the orders of its last eight stages, one a second. */
static inline void order_by_time(uint32_t base, const uint8_t *header, uint8_t *order,
                                 size_t count) {
    enum { ORDERS_OF_EIGHT = 40320 };
    nadir_chain_permute(order, count, seconds_since(base, header) % ORDERS_OF_EIGHT);
}

#endif
