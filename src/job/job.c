#include "src/job/job.h"

#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

#include "src/job/target.h"

/* Nodes allow two hours; pools often far less. Time rolls only once all else is used up. */
enum { MAX_TIME_ROLL_SECONDS = 600 };

struct job *job_new(const struct algo *algo) {
    struct job *job = allocated(calloc(1, sizeof *job));
    job->layout = layout_of(algo);
    job->difficulty_scale = 1;
    job->difficulty_factor = algo->module.difficulty_factor;
    job->last_nonce = algo_last_nonce(algo);
    return job;
}

struct job *job_copy(const struct job *job) {
    struct job *copy = allocated(malloc(sizeof *copy));
    *copy = *job;
    copy->coinbase = copy->branches = (struct bytes){0};
    bytes_append(&copy->coinbase, job->coinbase.data, job->coinbase.length);
    bytes_append(&copy->branches, job->branches.data, job->branches.length);
    json_incref(copy->origin);
    return copy;
}

void job_free(struct job *job) {
    if (!job)
        return;
    bytes_free(&job->coinbase);
    bytes_free(&job->branches);
    json_decref(job->origin);
    free(job);
}

/* Leaves out the time, since a job with a later one overlaps what rolling has covered. */
void job_fingerprint(const struct job *job, uint8_t fingerprint[NADIR_HASH_BYTES]) {
    const uint64_t shape[] = {job->extranonce_offset, job->extranonce_bytes, job->coinbase.length,
                              job->first_nonce, job->last_nonce};
    struct bytes content = {0};
    bytes_append(&content, shape, sizeof shape);
    bytes_append(&content, job->header, sizeof job->header);
    bytes_append(&content, job->coinbase.data, job->coinbase.length);
    bytes_append(&content, job->branches.data, job->branches.length);
    SHA256(content.data, content.length, fingerprint);
    bytes_free(&content);
}

uint32_t job_version(const struct job *job) {
    uint32_t version;
    memcpy(&version, job->header + HEADER_VERSION, sizeof version);
    return version;
}

void job_set_time(struct job *job, uint32_t time) {
    job->first_time = time;
    job->last_time =
        time > UINT32_MAX - MAX_TIME_ROLL_SECONDS ? UINT32_MAX : time + MAX_TIME_ROLL_SECONDS;
}

uint64_t job_last_extranonce(const struct job *job) {
    return job->extranonce_bytes >= sizeof(uint64_t)
               ? UINT64_MAX
               : (UINT64_C(1) << 8 * job->extranonce_bytes) - 1;
}

void job_write_extranonce(const struct job *job, struct roll roll, uint8_t *out) {
    for (size_t i = 0; i < job->extranonce_bytes; i++)
        out[i] = i < sizeof roll.extranonce ? (uint8_t)(roll.extranonce >> 8 * i) : 0;
}

void job_write_header(const struct job *job, const struct algo *algo, struct roll roll,
                      uint8_t header[NADIR_MAX_HEADER_BYTES]) {
    memcpy(header, job->header, NADIR_MAX_HEADER_BYTES);
    if (job->coinbase.length == 0)
        return;
    struct bytes coinbase = {0};
    bytes_append(&coinbase, job->coinbase.data, job->coinbase.length);
    job_write_extranonce(job, roll, coinbase.data + job->extranonce_offset);
    uint8_t *root = header + job->layout->coinbase;
    if (job->layout->family == FAMILY_BITCOIN)
        algo->module.merkle_leaf(coinbase.data, coinbase.length, root);
    else
        memcpy(root, coinbase.data, coinbase.length);
    bytes_free(&coinbase);
    for (size_t at = 0; at < job->branches.length; at += NADIR_HASH_BYTES)
        algo->module.merkle_step(root, job->branches.data + at);
    memcpy(header + job->layout->time, &roll.time, sizeof roll.time);
    const uint32_t version = job_version(job) | roll.version_bits;
    memcpy(header + HEADER_VERSION, &version, sizeof version);
}

void job_retarget(struct job *job, const struct job *copy) {
    memcpy(job->target, copy->target, sizeof job->target);
    memcpy(job->probe_target, copy->probe_target, sizeof job->probe_target);
    job->difficulty_factor = copy->difficulty_factor;
}

const uint8_t *job_search_target(const struct job *job) {
    return target_compare(job->probe_target, job->target) > 0 ? job->probe_target : job->target;
}

bool meets_target(const struct job *job, const struct share *share) {
    return target_compare(share->digest.hash, job->target) <= 0;
}

double job_difficulty(const struct job *job, const uint8_t number[NADIR_HASH_BYTES]) {
    return target_difficulty(number) * job->difficulty_scale;
}

void job_set_block_target(struct job *job, const uint8_t target[NADIR_HASH_BYTES]) {
    memcpy(job->block_target, target, NADIR_HASH_BYTES);
}

bool job_block_target(const struct job *job, uint8_t target[NADIR_HASH_BYTES]) {
    memcpy(target, job->block_target, NADIR_HASH_BYTES);
    if (!target_is_zero(target))
        return true;
    if (!job->layout || !job->layout->bits)
        return false;
    uint32_t bits;
    memcpy(&bits, job->header + job->layout->bits, sizeof bits);
    return target_from_bits(bits, target);
}
