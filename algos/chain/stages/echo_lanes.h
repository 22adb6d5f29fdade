/* ECHO-512 of a tile of one-block messages. */
#ifndef NADIR_STAGES_ECHO_LANES_H
#define NADIR_STAGES_ECHO_LANES_H

#include "algos/chain/stages/aes_block.h"
#include "algos/hash/echo.h"

/* echo_mix_column leaves AES_BIAS in rows 0 and 2. This, added to its input, cancels that. */
LANE_FN struct aes_block echo_bias(int row) {
    const uint32_t bias = 0x01010101U * (row % 2 ? 2 * AES_BIAS : 2 * AES_BIAS ^ AES_BIAS);
    return aes_block_of(bias, bias, bias, bias);
}

LANE_FN struct aes_block echo_sub_word(struct aes_block word, struct aes_block counter, int row) {
    return aes_block_turning_round(aes_block_turning_round(word, counter), echo_bias(row));
}

/* The same, and steps the counter. */
LANE_FN struct aes_block echo_sub_next(struct aes_block word, struct aes_block *counter, int row) {
    const struct aes_block result = echo_sub_word(word, *counter, row);
    LANES_UNROLL
    for (int i = 0; i < AES_PARTS; i++)
        counter->part[i] += aes_block_turned_key(1).part[i];
    return result;
}

/* One column of BIG.ShiftRows and BIG.MixColumns. */
LANE_FN void echo_mix_column(struct aes_block out[4], const struct aes_block words[ECHO_WORDS],
                             int column) {
    LANES_UNROLL
    for (int i = 0; i < AES_PARTS; i++) {
        const v32 a = words[4 * column % ECHO_WORDS].part[i];
        const v32 b = words[(4 * column + 5) % ECHO_WORDS].part[i];
        const v32 c = words[(4 * column + 10) % ECHO_WORDS].part[i];
        const v32 d = words[(4 * column + 15) % ECHO_WORDS].part[i];
        const v32 twice_ac = aes_double(a ^ c);
        out[0].part[i] = v32_xor3(aes_double(a ^ b), b, c ^ d);
        out[2].part[i] = v32_xor3(aes_double(c ^ d), d, a ^ b);
        out[1].part[i] = v32_xor3(out[0].part[i], twice_ac, a ^ b);
        out[3].part[i] = v32_xor3(out[2].part[i], twice_ac, c ^ d);
    }
}

/* From one BIG.SubWords' result to the next's. */
LANE_FN void echo_round(struct aes_block words[ECHO_WORDS], struct aes_block *counter) {
    struct aes_block next[ECHO_WORDS];
    LANES_UNROLL
    for (int i = 0; i < ECHO_WORDS; i++) {
        if (i % 4 == 0)
            echo_mix_column(next + i, words, i / 4);
        next[i] = echo_sub_next(next[i], counter, i % 4);
    }
    LANES_UNROLL
    for (int i = 0; i < ECHO_WORDS; i++)
        words[i] = next[i];
}

/* `first_words` is from echo512_first_words, and stands for the words that all messages share. */
LANE_FN void echo512_tile(struct tile *tile, const struct aes_words *first_words) {
    const uint32_t bits = 8 * tile->bytes;
    struct aes_block message[TILE_HEADER_BYTES / 16];
    struct aes_block words[ECHO_WORDS];
    tile_load_blocks(tile, message);
    LANES_UNROLL
    for (int i = 0; i < ECHO_WORDS; i++) {
        const int at = i - ECHO_CHAIN_WORDS;
        if (tile->of_headers ? at == STAGE_NONCE_WORD / 4 : at >= 0 && at < tile->bytes / 16)
            words[i] = echo_sub_word(message[at], aes_block_turned_key(bits + i), i % 4);
        else
            words[i] = aes_block_xor(aes_block_splat(first_words[i]), echo_bias(i % 4));
    }

    struct aes_block counter = aes_block_turned_key(bits + ECHO_WORDS);
    LANES_ROLLED
    for (int round = 2; round < ECHO_ROUNDS; round++)
        echo_round(words, &counter);
    echo_round(words, &counter); /* apart, so that the half which no digest needs falls away */

    struct aes_block digest[ECHO_DIGEST_WORDS];
    struct aes_block other[ECHO_DIGEST_WORDS];
    echo_mix_column(digest, words, 0);
    echo_mix_column(other, words, 2);
    LANES_UNROLL
    for (int i = 0; i < ECHO_DIGEST_WORDS; i++)
        digest[i] =
            aes_block_xor(aes_block_xor(digest[i], other[i]),
                          aes_block_xor(message[i], aes_block_of(ECHO_DIGEST_BITS, 0, 0, 0)));
    tile_store_blocks(tile, digest);
}

#endif
