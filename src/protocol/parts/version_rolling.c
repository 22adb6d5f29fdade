#include "src/protocol/parts/version_rolling.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/log.h"
#include "src/protocol/core/message.h"

/* BIP 320's bits for general use. The others may signal soft forks. */
#define WANTED_MASK UINT32_C(0x1fffe000)

static json_t *bits_as_text(uint32_t bits) { return json_sprintf("%08x", bits); }

bool version_rolling_is_wanted(const struct conversation *talk) {
    return !talk->options->no_version_rolling && layout_of(talk->algo)->may_roll_version;
}

void version_rolling_ask(struct conversation *talk) {
    json_t *params = json_pack("[[s], {s:o, s:i}]", "version-rolling", "version-rolling.mask",
                               bits_as_text(WANTED_MASK), "version-rolling.min-bit-count", 2);
    conversation_send(talk, conversation_request(CONFIGURE_ID, "mining.configure", params));
}

/* Some pools drop leading zeros. */
static bool read_mask(const json_t *value, uint32_t *mask) {
    const char *digits = digits_of(value);
    if (!digits || !*digits || strlen(digits) > 2 * sizeof *mask)
        return false;
    *mask = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

/* A mask holds at once, so a job in hand is issued again under it, and goes on where it was. */
static void use_mask(struct conversation *talk, uint32_t mask) {
    if (talk->rolls_version && talk->version_mask == mask)
        return;
    talk->rolls_version = true;
    talk->version_mask = mask;
    log_line(LOG_DEBUG, "version rolling with the mask %08x", mask);
    if (talk->job) {
        struct job *job = job_copy(talk->job);
        version_rolling_permit(talk, job);
        conversation_start_job(talk, job, false);
    }
}

void version_rolling_read_answer(struct conversation *talk, const json_t *answer) {
    const json_t *result = json_object_get(answer, "result");
    uint32_t mask;
    if (id_of(answer) == CONFIGURE_ID && version_rolling_is_wanted(talk) &&
        json_is_true(json_object_get(result, "version-rolling")) &&
        read_mask(json_object_get(result, "version-rolling.mask"), &mask))
        use_mask(talk, mask);
}

bool version_rolling_change_mask(struct conversation *talk, json_t *params) {
    uint32_t mask;
    if (!talk->rolls_version)
        return true;
    if (!read_mask(json_array_get(params, 0), &mask))
        return conversation_malformed(talk, "mining.set_version_mask", "mask");
    use_mask(talk, mask);
    return true;
}

void version_rolling_permit(const struct conversation *talk, struct job *job) {
    job->version_mask = talk->version_mask & WANTED_MASK & ~job_version(job);
}

/* The pool replaces all bits under its mask, so the job's own are sent too. */
void version_rolling_append(const struct conversation *talk, const struct job *job,
                            const struct share *share, json_t *params) {
    const uint32_t version = job_version(job) | share->roll.version_bits;
    if (talk->rolls_version)
        json_array_append_new(params, bits_as_text(version & talk->version_mask));
}
