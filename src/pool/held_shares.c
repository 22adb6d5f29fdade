#include "src/pool/held_shares.h"

#include <string.h>

#include "src/base/log.h"

struct held_share {
    uint8_t fingerprint[NADIR_HASH_BYTES]; /* of its job */
    struct nonce_result share;
};

static size_t count_of(const struct held_shares *held) {
    return held->shares.length / sizeof(struct held_share);
}

bool held_add(struct held_shares *held, const struct job *job, const struct nonce_result *share,
              double now) {
    if (count_of(held) == MAX_HELD_SHARES)
        return false;
    struct held_share entry = {.share = *share};
    job_fingerprint(job, entry.fingerprint);
    bytes_append(&held->shares, &entry, sizeof entry);
    held->newest_at = now;
    return true;
}

static bool within_terms(const struct nonce_result *share, const struct job *job) {
    return share->roll.time >= job->first_time && share->roll.time <= job->last_time &&
           !(share->roll.version_bits & ~job->version_mask) && meets_target(job, share);
}

void held_release(struct held_shares *held, struct stratum_session *session, double now) {
    const size_t count = count_of(held);
    if (count == 0)
        return;
    uint8_t fingerprint[NADIR_HASH_BYTES];
    job_fingerprint(session->job, fingerprint);
    const struct held_share *entries = (const struct held_share *)held->shares.data;
    size_t sent = 0;
    for (const struct held_share *entry = entries; entry < entries + count; entry++) {
        if (memcmp(entry->fingerprint, fingerprint, sizeof fingerprint) == 0 &&
            within_terms(&entry->share, session->job)) {
            stratum_submit(session, session->job, &entry->share, now);
            sent++;
        }
    }
    log_line(LOG_DEBUG, "shares found while the link was down: %zu sent, %zu lost", sent,
             count - sent);
    count_write_off(session->config->stats, SHARE_LOST, count - sent);
    bytes_free(&held->shares);
}

void held_expire(struct held_shares *held, struct share_stats *stats, double now) {
    if (now - held->newest_at >= HELD_SECONDS)
        held_abandon(held, stats);
}

void held_abandon(struct held_shares *held, struct share_stats *stats) {
    count_write_off(stats, SHARE_LOST, count_of(held));
    bytes_free(&held->shares);
}
