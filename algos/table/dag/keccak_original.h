/* Keccak-256 and Keccak-512 as Ethash uses them: the original padding, on whole 64-bit words that
 * fit one block. The digest may overlap the message. */
#ifndef NADIR_DAG_KECCAK_ORIGINAL_H
#define NADIR_DAG_KECCAK_ORIGINAL_H

#include <stddef.h>

void keccak_256(const void *message, size_t bytes, void *digest);
void keccak_512(const void *message, size_t bytes, void *digest);

#endif
