#include "src/job/job.h"

#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/invariant.h"
#include "src/job/target.h"

/* Nodes allow two hours, and pools often far less. */
enum { MAX_TIME_ROLL_SECONDS = 600 };

struct job *job_new(const struct algo *algo, size_t size) {
    INVARIANT(size >= sizeof(struct job));
    struct job *job = allocated(calloc(1, size));
    job->algo = algo;
    job->nonces = nonces_between(0, algo_last_nonce(algo));
    job->difficulty_scale = 1;
    job->difficulty_factor = algo->module.difficulty_factor;
    job->references = 1;
    return job;
}

struct job *job_hold(struct job *job) {
    job->references++;
    return job;
}

void job_release(struct job *job) {
    if (!job || --job->references > 0)
        return;
    if (job->free_parts)
        job->free_parts(job);
    free(job->name);
    free(job);
}

void job_replace(struct job **place, struct job *job) {
    struct job *old = *place;
    *place = job ? job_hold(job) : NULL;
    job_release(old);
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

void job_write_header(const struct job *job, struct roll roll,
                      uint8_t header[NADIR_MAX_HEADER_BYTES]) {
    memcpy(header, job->header, NADIR_MAX_HEADER_BYTES);
    if (job->apply_roll)
        job->apply_roll(job, roll, header);
}

/* The time is left out, since a job with a later one overlaps what rolling has covered. The last
 * extranonce shows where in the coinbase it goes, which one of zeros might not. */
void job_fingerprint(const struct job *job, uint8_t fingerprint[NADIR_HASH_BYTES]) {
    struct {
        uint64_t extranonce_bytes;
        struct nonce_range nonces;
        uint8_t header[NADIR_MAX_HEADER_BYTES];
    } content = {.extranonce_bytes = job->extranonce_bytes, .nonces = job->nonces};
    job_write_header(job, (struct roll){.extranonce = job_last_extranonce(job)}, content.header);
    SHA256((const uint8_t *)&content, sizeof content, fingerprint);
}

const uint8_t *job_search_target(const struct job *job) {
    return target_compare(job->probe_target, job->target) > 0 ? job->probe_target : job->target;
}

bool meets_target(const struct job *job, const struct nonce_result *result) {
    return target_compare(result->digest.hash, job->target) <= 0;
}

bool solves_block(const struct job *job, const struct nonce_result *result) {
    return !target_is_zero(job->block_target) &&
           target_compare(result->digest.hash, job->block_target) <= 0;
}

double job_difficulty(const struct job *job, const uint8_t number[NADIR_HASH_BYTES]) {
    return target_difficulty(number) * job->difficulty_scale;
}

double job_network_difficulty(const struct job *job) {
    return target_is_zero(job->block_target) ? 0 : job_difficulty(job, job->block_target);
}
