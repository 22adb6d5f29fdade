#include "src/protocol/parts/dag_job.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "src/job/target.h"

enum { HASH_DIGITS = 2 * NADIR_HASH_BYTES, SEED_LAG_HEIGHTS = 1000 };

bool has_dag_header(const struct algo *algo, const char *dialect) {
    const struct nadir_algo *module = &algo->module;
    return strcmp(module->dialect, dialect) == 0 && module->nonce_offset == NADIR_HASH_BYTES &&
           module->nonce_bytes == sizeof(uint64_t) &&
           module->header_bytes == NADIR_HASH_BYTES + sizeof(uint64_t) &&
           module->extra_bytes == NADIR_HASH_BYTES && module->seed_of_height &&
           module->height_of_seed;
}

bool has_kawpow_header(const struct algo *algo) {
    return has_dag_header(algo, "kawpow") || has_dag_header(algo, "firo");
}

static bool is_absent(const json_t *value) { return !value || json_is_null(value); }

const char *digits_of(const json_t *value) {
    const char *text = json_string_value(value);
    if (!text)
        return NULL;
    if (strncasecmp(text, "0x", 2) == 0)
        text += 2;
    return text[strspn(text, "0123456789abcdefABCDEF")] ? NULL : text;
}

bool nonce_prefix_read(struct nonce_prefix *prefix, const json_t *value) {
    const char *text = is_absent(value) ? "" : digits_of(value);
    if (!text || strlen(text) > MAX_PREFIX_DIGITS)
        return false;
    prefix->digits = (unsigned)strlen(text);
    prefix->first_nonce =
        *text ? (uint64_t)strtoull(text, NULL, 16) << 4 * (NONCE_DIGITS - prefix->digits) : 0;
    return true;
}

struct job *dag_job_new(const struct algo *algo, struct nonce_prefix prefix, uint64_t random) {
    struct job *job = job_new(algo);
    /* A start in the lower half leaves more nonces than any job needs, with no wrapping round. */
    job->first_nonce = prefix.digits ? prefix.first_nonce : random >> 1;
    job->last_nonce = prefix.first_nonce | UINT64_MAX >> 4 * prefix.digits;
    return job;
}

static bool malformed(struct problem *problem, const char *field) {
    return fail(problem, "the job's %s is missing or malformed", field);
}

bool dag_job_read_header(struct job *job, const json_t *value, struct problem *problem) {
    return hex_decode(digits_of(value), job->header, NADIR_HASH_BYTES) ||
           malformed(problem, "header hash");
}

bool dag_job_read_target(struct job *job, const json_t *value, struct problem *problem) {
    const char *text = digits_of(value);
    if (!text || strlen(text) > HASH_DIGITS)
        return malformed(problem, "target");
    char padded[HASH_DIGITS + 1]; /* some servers drop leading zeros */
    const size_t zeros = HASH_DIGITS - strlen(text);
    memset(padded, '0', zeros);
    memcpy(padded + zeros, text, sizeof padded - zeros);
    hex_decode_reversed(padded, job->target, NADIR_HASH_BYTES);
    return !target_is_zero(job->target) || fail(problem, "the job's target is zero");
}

/* A number of over 64 bits reads as the largest. */
static bool read_number(const json_t *value, int base, uint64_t *number) {
    if (json_is_integer(value)) {
        *number = (uint64_t)json_integer_value(value);
        return json_integer_value(value) >= 0;
    }
    const char *text = json_string_value(value);
    if (!text || !isxdigit((unsigned char)*text))
        return false;
    char *end;
    *number = strtoull(text, &end, base);
    return !*end;
}

bool dag_job_read_height(struct job *job, const struct algo *algo, const json_t *value, int base,
                         struct problem *problem) {
    if (!read_number(value, base, &job->height))
        return malformed(problem, "height");
    return job->height <= algo->module.max_height ||
           fail(problem, "the job's height, %" PRIu64 ", is absurd: %s ends at %" PRIu64,
                job->height, algo->module.name, algo->module.max_height);
}

/* Some servers change the seed a little late or early. The height is then to be believed. Half the
 * time Etchash's seed is a neighbour of Ethash's, so for those the change must be near. */
static bool is_neighbouring_seed(const struct algo *algo, const uint8_t seed[NADIR_HASH_BYTES],
                                 uint64_t height) {
    uint32_t (*epoch_of)(uint64_t) = algo->module.epoch_of_height;
    uint64_t seeds_height;
    if (!epoch_of || !algo->module.height_of_seed(seed, &seeds_height))
        return false;
    const uint32_t epoch = epoch_of(seeds_height);
    if (has_kawpow_header(algo))
        return epoch + 1 == epoch_of(height) || epoch == epoch_of(height) + 1;
    return epoch == epoch_of(height + SEED_LAG_HEIGHTS) ||
           (height >= SEED_LAG_HEIGHTS && epoch == epoch_of(height - SEED_LAG_HEIGHTS));
}

bool dag_job_read_epoch(struct job *job, const struct algo *algo, const json_t *seed,
                        const json_t *height, int base, struct problem *problem) {
    const struct nadir_algo *module = &algo->module;
    uint8_t given[NADIR_HASH_BYTES];
    if (!hex_decode(digits_of(seed), given, sizeof given))
        return malformed(problem, "seed");
    if (is_absent(height)) {
        job->height_is_epoch_start = true;
        return module->height_of_seed(given, &job->height) ||
               fail(problem, "the job's seed, %s, belongs to no epoch of %s; check -a",
                    digits_of(seed), module->name);
    }
    if (!dag_job_read_height(job, algo, height, base, problem))
        return false;
    uint8_t expected[NADIR_HASH_BYTES];
    module->seed_of_height(job->height, expected);
    return memcmp(given, expected, sizeof given) == 0 ||
           is_neighbouring_seed(algo, given, job->height) ||
           fail(problem, "the job's seed is not that of %s at height %" PRIu64 "; check -a",
                module->name, job->height);
}

struct dag_share_text dag_share_text(const struct job *job, const struct share *share) {
    struct dag_share_text text;
    hex_encode_reversed(&share->nonce, sizeof share->nonce, text.nonce);
    hex_encode(job->header, NADIR_HASH_BYTES, text.header);
    hex_encode(share->digest.extra, NADIR_HASH_BYTES, text.mix);
    return text;
}
