/* The baseline for gostd: the same hash through libgcrypt.
 *
 *   gostd-libgcrypt SECONDS THREADS    prints {"hashrate": HASHES_PER_SECOND}
 */
#include <gcrypt.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/clock.h"

enum { HEADER_BYTES = 80, INNER_HASH_BYTES = 64, HASH_BYTES = 32 };
enum { HASHES_PER_CLOCK_READ = 256, MAX_THREADS = 1024 };

static const char GENESIS_HEADER[] =
    "010000000000000000000000000000000000000000000000000000000000000000000000584d9f7b"
    "54681da8c1fd49c81bfdc480c44b8cc469b8b51852ba501621e5f11c453ee158f0ff0f1edbdddb1e";
static const char GENESIS_HASH[] =
    "00000dd00df9728558f339d2e034e2c862329d509018b56d699aec5b6fa6ba1f";

struct worker {
    pthread_t thread;
    gcry_md_hd_t inner;
    gcry_md_hd_t outer;
    double deadline;
    uint64_t hashes;
};

/* libgcrypt's bytes are the reverse of GOSTcoin's, so a header is kept reversed throughout. */
static void decode_reversed(const char *hex, uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char pair[] = {hex[2 * i], hex[2 * i + 1], 0};
        bytes[count - 1 - i] = (uint8_t)strtoul(pair, NULL, 16);
    }
}

static bool open_hashers(struct worker *worker) {
    return gcry_md_open(&worker->inner, GCRY_MD_STRIBOG512, 0) == 0 &&
           gcry_md_open(&worker->outer, GCRY_MD_STRIBOG256, 0) == 0;
}

/* Reusing handles is a little faster than gcry_md_hash_buffer. */
static const uint8_t *gostd(struct worker *worker, const uint8_t header[HEADER_BYTES]) {
    gcry_md_reset(worker->inner);
    gcry_md_write(worker->inner, header, HEADER_BYTES);
    gcry_md_reset(worker->outer);
    gcry_md_write(worker->outer, gcry_md_read(worker->inner, 0), INNER_HASH_BYTES);
    return gcry_md_read(worker->outer, 0);
}

static bool finds_genesis(struct worker *worker) {
    uint8_t header[HEADER_BYTES];
    uint8_t expected[HASH_BYTES];
    decode_reversed(GENESIS_HEADER, header, sizeof header);
    decode_reversed(GENESIS_HASH, expected, sizeof expected);
    return memcmp(gostd(worker, header), expected, sizeof expected) == 0;
}

static void *hash_until_deadline(void *argument) {
    struct worker *worker = argument;
    uint8_t header[HEADER_BYTES];
    decode_reversed(GENESIS_HEADER, header, sizeof header);
    uint64_t hashes = 0;
    do {
        for (int i = 0; i < HASHES_PER_CLOCK_READ; i++) {
            const uint32_t nonce = __builtin_bswap32((uint32_t)hashes++);
            memcpy(header, &nonce, sizeof nonce);
            gostd(worker, header);
        }
    } while (seconds_now() < worker->deadline);
    worker->hashes = hashes;
    return NULL;
}

static int fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    return 1;
}

int main(int argc, char **argv) {
    const double seconds = argc == 3 ? strtod(argv[1], NULL) : 0;
    const long threads = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (!(seconds > 0) || threads < 1 || threads > MAX_THREADS)
        return fail("usage: gostd-libgcrypt SECONDS THREADS");
    gcry_check_version(NULL);
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);

    static struct worker workers[MAX_THREADS];
    for (long i = 0; i < threads; i++)
        if (!open_hashers(&workers[i]) || !finds_genesis(&workers[i]))
            return fail("libgcrypt does not give the hash of GOSTcoin's genesis block");

    const double start = seconds_now();
    for (long i = 0; i < threads; i++) {
        workers[i].deadline = start + seconds;
        if (pthread_create(&workers[i].thread, NULL, hash_until_deadline, &workers[i]) != 0)
            return fail("cannot start a thread");
    }
    uint64_t hashes = 0;
    for (long i = 0; i < threads; i++) {
        pthread_join(workers[i].thread, NULL);
        hashes += workers[i].hashes;
        gcry_md_close(workers[i].inner);
        gcry_md_close(workers[i].outer);
    }
    printf("{\"hashrate\": %.0f}\n", (double)hashes / (seconds_now() - start));
    return 0;
}
