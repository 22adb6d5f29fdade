/* Hashes and targets: 256-bit numbers, stored low byte first. */
#ifndef NADIR_JOB_TARGET_H
#define NADIR_JOB_TARGET_H

#include "miner.h"

/* Less than, equal to or greater than zero, as memcmp. */
int target_compare(const uint8_t a[NADIR_HASH_BYTES], const uint8_t b[NADIR_HASH_BYTES]);

bool target_is_zero(const uint8_t target[NADIR_HASH_BYTES]);

/* 0xffff * 2^208 / difficulty to the last bit, or the largest number if that does not fit. */
void target_from_difficulty(double difficulty, uint8_t target[NADIR_HASH_BYTES]);
double target_difficulty(const uint8_t target[NADIR_HASH_BYTES]);

/* The chance that one hash meets the target. */
double target_chance(const uint8_t target[NADIR_HASH_BYTES]);
void target_from_chance(double chance, uint8_t target[NADIR_HASH_BYTES]);

/* A header's compact form. False if it is zero, negative or too large. */
bool target_from_bits(uint32_t bits, uint8_t target[NADIR_HASH_BYTES]);

#endif
