/* The Stratum of KawPow's pools, in which a job brings its own target. Some Ethash pools speak it
 * too, without the height and the bits. */
#include <string.h>

#include "src/job/target.h"
#include "src/protocol/parts/handshake.h"

enum notify_field {
    NOTIFY_ID,
    NOTIFY_HEADER,
    NOTIFY_SEED,
    NOTIFY_TARGET,
    NOTIFY_CLEAN,
    NOTIFY_HEIGHT,
    NOTIFY_BITS
};

/* These pools' difficulty 1 is 0xff * 2^216. */
#define DIFFICULTY_SCALE ((double)0xff00 / 0xffff)

/* The bits only tell a block from a share, so a job can do without them. */
static void read_block_target(struct job *job, const json_t *text) {
    uint32_t bits;
    uint8_t target[NADIR_HASH_BYTES];
    if (hex_decode_reversed(digits_of(text), &bits, sizeof bits) && target_from_bits(bits, target))
        job_set_block_target(job, target);
}

/* Miningcore sends a login's own difficulty after the first job, and judges that job by it. */
static bool apply_later_target(const struct conversation *talk, struct job *job) {
    if (target_is_zero(talk->later_target) || target_compare(talk->later_target, job->target) >= 0)
        return false;
    memcpy(job->target, talk->later_target, sizeof job->target);
    return true;
}

static bool on_set_target(struct conversation *talk, json_t *params) {
    struct job given;
    struct problem unused;
    if (!dag_job_read_target(&given, json_array_get(params, 0), &unused))
        return true; /* each job has its own, so it can be done without */
    memcpy(talk->later_target, given.target, sizeof talk->later_target);
    if (talk->job && apply_later_target(talk, talk->job)) {
        conversation_note_difficulty(talk, job_difficulty(talk->job, talk->job->target));
        talk->sink->retarget(talk->sink, talk->job);
    }
    return true;
}

static bool on_notify(struct conversation *talk, json_t *params) {
    memset(talk->later_target, 0, sizeof talk->later_target);
    return conversation_offer_job(talk, params);
}

static bool take_job(struct conversation *talk, json_t *params) {
    struct problem *problem = &talk->ending;
    json_t *id = json_array_get(params, NOTIFY_ID);
    if (!json_is_string(id))
        return conversation_malformed(talk, "mining.notify", "job id");
    struct job *job = dag_job_new(talk->algo, talk->prefix, talk->random);
    if (!dag_job_read_header(job, json_array_get(params, NOTIFY_HEADER), problem) ||
        !dag_job_read_target(job, json_array_get(params, NOTIFY_TARGET), problem) ||
        !dag_job_read_epoch(job, talk->algo, json_array_get(params, NOTIFY_SEED),
                            json_array_get(params, NOTIFY_HEIGHT), 10, problem)) {
        job_free(job);
        return false;
    }
    apply_later_target(talk, job);
    read_block_target(job, json_array_get(params, NOTIFY_BITS));
    job->difficulty_scale = DIFFICULTY_SCALE;
    job->origin = json_incref(id);
    conversation_note_difficulty(talk, job_difficulty(job, job->target));
    conversation_start_job(talk, job, json_is_true(json_array_get(params, NOTIFY_CLEAN)));
    return true;
}

/* A seed gives the dataset, but not the program. */
static bool take_job_with_height(struct conversation *talk, json_t *params) {
    const json_t *height = json_array_get(params, NOTIFY_HEIGHT);
    return height && !json_is_null(height)
               ? take_job(talk, params)
               : fail(&talk->ending, "the job has no height, which %s needs; check -a",
                      talk->algo->module.name);
}

/* The whole nonce, and "0x" because pools cut two characters off each field unseen. */
static json_t *write_share(const struct conversation *talk, json_int_t id, const struct job *job,
                           const struct share *share) {
    const struct dag_share_text text = dag_share_text(job, share);
    return conversation_request(id, "mining.submit",
                                json_pack("[s, O, s+, s+, s+]", talk->endpoint->user, job->origin,
                                          "0x", text.nonce, "0x", text.header, "0x", text.mix));
}

static bool ignore(struct conversation *talk, json_t *params) {
    (void)talk, (void)params;
    return true;
}

static const struct notice notices[] = {
    {"mining.notify", on_notify},
    {"mining.set_extranonce", handshake_change_prefix},
    {"mining.set_target", on_set_target},
    {"mining.set_difficulty", ignore},
    {0},
};

const struct dialect kawpow_dialect = {
    .name = "KawPow Stratum",
    .greet = handshake_greet,
    .on_answer = handshake_on_answer,
    .take_job = take_job_with_height,
    .write_share = write_share,
    .notices = notices,
    .read_subscription = handshake_read_prefix,
};

const struct dialect heightless_kawpow_dialect = {
    .name = "Stratum with a target in each job",
    .on_answer = handshake_on_answer,
    .take_job = take_job,
    .write_share = write_share,
    .notices = notices,
};
