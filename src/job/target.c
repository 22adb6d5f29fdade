#include "src/job/target.h"

#include <float.h>
#include <math.h>
#include <openssl/bn.h>
#include <string.h>

#include "src/base/memory.h"

#define CHANCE_AT_DIFFICULTY_ONE 0xffffp-48

int target_compare(const uint8_t a[NADIR_HASH_BYTES], const uint8_t b[NADIR_HASH_BYTES]) {
    for (int i = NADIR_HASH_BYTES - 1; i >= 0; i--)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

bool target_is_zero(const uint8_t target[NADIR_HASH_BYTES]) {
    static const uint8_t zero[NADIR_HASH_BYTES];
    return target_compare(target, zero) == 0;
}

void target_from_chance(double chance, uint8_t target[NADIR_HASH_BYTES]) {
    if (!(chance < 1)) {
        memset(target, 0xff, NADIR_HASH_BYTES);
        return;
    }
    for (int i = NADIR_HASH_BYTES - 1; i >= 0; i--) {
        double digit;
        chance = modf(chance * 256, &digit);
        target[i] = (uint8_t)digit;
    }
}

double target_chance(const uint8_t target[NADIR_HASH_BYTES]) {
    double chance = 0;
    for (int i = 0; i < NADIR_HASH_BYTES; i++)
        chance = (chance + target[i]) / 256;
    return chance;
}

void target_from_difficulty(double difficulty, uint8_t target[NADIR_HASH_BYTES]) {
    const double chance = CHANCE_AT_DIFFICULTY_ONE / difficulty;
    target_from_chance(chance, target);
    if (!(chance < 1) || target_is_zero(target))
        return;
    /* That gave only 53 bits. The difficulty is an integer times a power of two, so an integer
     * division gives them all. */
    int exponent;
    const BN_ULONG divisor = (BN_ULONG)ldexp(frexp(difficulty, &exponent), DBL_MANT_DIG);
    BIGNUM *quotient = allocated(BN_new());
    if (BN_set_word(quotient, 0xffff) &&
        BN_lshift(quotient, quotient, 208 + DBL_MANT_DIG - exponent)) {
        BN_div_word(quotient, divisor);
        BN_bn2lebinpad(quotient, target, NADIR_HASH_BYTES);
    }
    BN_free(quotient);
}

double target_difficulty(const uint8_t target[NADIR_HASH_BYTES]) {
    return CHANCE_AT_DIFFICULTY_ONE / target_chance(target);
}

bool target_from_bits(const uint8_t bits[BITS_BYTES], uint8_t target[NADIR_HASH_BYTES]) {
    enum { DIGITS = 3, SIGN = 0x80 };
    const int lowest_byte = bits[DIGITS] - DIGITS;
    bool usable = !(bits[DIGITS - 1] & SIGN);
    memset(target, 0, NADIR_HASH_BYTES);
    for (int i = 0; i < DIGITS; i++) {
        if (lowest_byte + i >= NADIR_HASH_BYTES)
            usable &= bits[i] == 0;
        else if (lowest_byte + i >= 0)
            target[lowest_byte + i] = bits[i];
    }
    if (!usable)
        memset(target, 0, NADIR_HASH_BYTES);
    return !target_is_zero(target);
}
