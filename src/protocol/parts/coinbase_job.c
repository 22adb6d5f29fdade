#include "src/protocol/parts/coinbase_job.h"

#include <openssl/sha.h>
#include <string.h>

#include "src/base/invariant.h"
#include "src/job/target.h"

static void sha256d(const uint8_t *data, size_t length, uint8_t hash[NADIR_HASH_BYTES]) {
    uint8_t inner[SHA256_DIGEST_LENGTH];
    SHA256(SHA256(data, length, inner), sizeof inner, hash);
}

void merkle_step(const struct algo *algo, uint8_t root[NADIR_HASH_BYTES],
                 const uint8_t branch[NADIR_HASH_BYTES]) {
    if (algo->module.merkle_step) {
        algo->module.merkle_step(root, branch);
        return;
    }
    uint8_t pair[2 * NADIR_HASH_BYTES];
    memcpy(pair, root, NADIR_HASH_BYTES);
    memcpy(pair + NADIR_HASH_BYTES, branch, NADIR_HASH_BYTES);
    sha256d(pair, sizeof pair, root);
}

void coinbase_job_apply_roll(const struct job *job, struct roll roll, uint8_t *header) {
    const struct coinbase_job *own = (const struct coinbase_job *)job;
    INVARIANT(own->extranonce_offset + job->extranonce_bytes <= own->coinbase.length);
    struct bytes coinbase = {0};
    bytes_append(&coinbase, own->coinbase.data, own->coinbase.length);
    job_write_extranonce(job, roll, coinbase.data + own->extranonce_offset);
    uint8_t *root = header + HEADER_MERKLE_ROOT;
    const struct nadir_algo *module = &job->algo->module;
    (module->merkle_leaf ? module->merkle_leaf : sha256d)(coinbase.data, coinbase.length, root);
    bytes_free(&coinbase);
    for (size_t at = 0; at < own->branches.length; at += NADIR_HASH_BYTES)
        merkle_step(job->algo, root, own->branches.data + at);
    memcpy(header + own->time_offset, &roll.time, sizeof roll.time);
    const uint32_t version = header_version(header) | roll.version_bits;
    memcpy(header + HEADER_VERSION, &version, sizeof version);
}

void coinbase_job_free_parts(struct job *job) {
    bytes_free(&((struct coinbase_job *)job)->coinbase);
    bytes_free(&((struct coinbase_job *)job)->branches);
}

uint32_t header_version(const uint8_t *header) {
    uint32_t version;
    memcpy(&version, header + HEADER_VERSION, sizeof version);
    return version;
}

void job_learn_from_header(struct job *job) {
    job->knows_previous_block = true;
    memcpy(job->previous_block, job->header + HEADER_PREVIOUS, NADIR_HASH_BYTES);
    target_from_bits(job->header + HEADER_BITS, job->block_target);
}
