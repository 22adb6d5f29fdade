/* The form of algos/chain/stages/whirlpool_stage.h for CUDA: sixteen copies of one table, whose
 * entries are rotated into place. */
#ifndef NADIR_HASH_WHIRLPOOL_WARP_H
#define NADIR_HASH_WHIRLPOOL_WARP_H

#include "algos/hash/lanes64.h"
#include "algos/hash/warp_table.h"
#include "algos/hash/whirlpool.h"

#define WHIRLPOOL_EACH_PART LANES_UNROLL
enum { WHIRLPOOL_PARTS = WHIRLPOOL_ROWS };

struct whirlpool_block {
    uint64_t part[WHIRLPOOL_PARTS];
};

LANE_FN void whirlpool_fill_shared(const struct whirlpool_tables *tables) {
    warp_table_fill([=](unsigned byte, unsigned) { return tables->products[byte]; });
}

LANE_FN void whirlpool_splat(struct whirlpool_block *out, const uint64_t *rows, int count) {
    LANES_UNROLL
    for (int i = 0; i < count; i++)
        out->part[i] = rows[i];
}

/* What column j gives to row i, before it is rotated by j bytes. */
LANE_FN uint64_t whirlpool_product(const struct whirlpool_block *in, int i, int j) {
    const uint32_t half = v32_from_parts(&in->part[(i - j) & 7], j / 4);
    return warp_table_at(half, j % 4, threadIdx.x % WARP_TABLE_COLUMNS);
}

LANE_FN void whirlpool_round(struct whirlpool_block *out, const struct whirlpool_block *in,
                             const struct whirlpool_block *key, const struct whirlpool_tables *) {
    LANES_UNROLL
    for (int i = 0; i < WHIRLPOOL_ROWS; i++) {
        uint64_t sum = 0;
        LANES_UNROLL
        for (int j = 3; j >= 0; j--) { /* a rotation by half is free */
            const uint64_t far = whirlpool_product(in, i, j + 4);
            sum = v64_xor3(j == 3 ? 0 : v64_rotl(sum, 8), whirlpool_product(in, i, j),
                           far << 32 | far >> 32);
        }
        out->part[i] = sum ^ key->part[i];
    }
}

#endif
