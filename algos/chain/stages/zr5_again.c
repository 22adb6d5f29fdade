/* The start of zr5's second pass: Keccak-512 of the header, with bytes 2 and 3 from the first. */
#include "algos/chain/tile.h"
#include "algos/hash/keccak.h"

#define STAGE_NAME zr5_again
#define STAGE_REFERENCE hash_with_proof
#define STAGE_REREADS_HEADER 1
#define STAGE_HEADER_BYTES 0
#define STAGE_MESSAGE_BYTES 64
#define STAGE_DIGEST_BYTES 64
#define KIT_TILE LANES64

enum { RATE_WORDS = KECCAK_RATE_WORDS(STAGE_DIGEST_BYTES) };

LANE_FN void hash_tile(struct tile *tile) {
    struct tile headers = *tile;
    headers.of_headers = true;
    v64 state[KECCAK_WORDS];
    v64 first_pass[2];
    tile_load64(tile, 0, first_pass, 2);
    tile_load64(&headers, 0, state, TILE_HEADER_BYTES / 8);
    state[0] |= first_pass[0] & 0xffff0000;
    const v64 last_word = state[RATE_WORDS];
    LANES_UNROLL
    for (int i = RATE_WORDS; i < KECCAK_WORDS; i++)
        state[i] = v64_splat(0);
    LANES_ROLLED
    for (int block = 0; block < 2; block++) {
        if (block == 1) {
            state[0] ^= last_word;
            state[1] ^= KECCAK_PADDING;
            state[RATE_WORDS - 1] ^= UINT64_C(1) << 63;
        }
        keccak_f1600(state);
    }
    tile_store64(tile, 0, state, STAGE_DIGEST_BYTES / 8);
}

#ifdef KIT_DESCRIBE
static void hash_with_proof(const uint8_t *message, size_t length, uint8_t *digest) {
    const size_t header_bytes = length - STAGE_MESSAGE_BYTES;
    uint8_t header[STAGE_MAX_HEADER_BYTES];
    memcpy(header, message, header_bytes);
    memcpy(header + 2, message + header_bytes + 2, 2);
    keccak512(header, header_bytes, digest);
}
#endif

#include "algos/chain/stage_module.h"
