#include "src/selftest/engine.h"

#include <inttypes.h>
#include <string.h>

#include "src/base/log.h"
#include "src/module/session.h"
#include "src/module/variant.h"

/* Odd, so that the last tile and warp are partly used, and more than one CUDA block. */
enum { RANGE = 301 };

struct trial {
    struct session session;
    uint8_t header[NADIR_MAX_HEADER_BYTES];
    struct nadir_work work;
    uint64_t first_nonce;
    uint32_t count;
    uint64_t scores[RANGE];
};

static bool score_by_reference(struct trial *trial, uint64_t first_nonce) {
    trial->first_nonce = first_nonce;
    for (uint32_t offset = 0; offset < trial->count; offset++) {
        struct nadir_digest digest;
        if (!session_rehash(&trial->session, &trial->work, first_nonce + offset, &digest))
            return false;
        trial->scores[offset] = algo_score(trial->session.algo, digest.hash);
    }
    return true;
}

static bool agrees(struct trial *trial, unsigned slot, uint32_t count, uint64_t bound) {
    struct problem *problem = &trial->session.problem;
    struct nadir_outcome outcome;
    if (!session_finish(&trial->session, slot, &outcome))
        return false;
    uint32_t times_listed[RANGE] = {0};
    for (uint32_t i = 0; i < outcome.hits_listed; i++)
        if (outcome.hits[i] < count)
            times_listed[outcome.hits[i]]++;

    uint32_t hits = 0;
    uint32_t lowest = 0;
    for (uint32_t offset = 0; offset < count; offset++) {
        const bool is_hit = trial->scores[offset] <= bound;
        if (times_listed[offset] != is_hit)
            return fail(problem, "nonce %" PRIu64 " is listed %u times, not %d",
                        trial->first_nonce + offset, times_listed[offset], is_hit);
        hits += is_hit;
        lowest = trial->scores[offset] < trial->scores[lowest] ? offset : lowest;
    }
    if (outcome.hit_count != hits)
        return fail(problem, "%u hits are counted, not %u", outcome.hit_count, hits);
    return (outcome.min_offset == lowest && outcome.min_score == trial->scores[lowest]) ||
           fail(problem, "the minimum is wrong");
}

/* Two batches in flight: in one every nonce is a hit, in the other the bound is a nonce's score. */
static bool searches_range(struct trial *trial, uint64_t first_nonce) {
    struct session *session = &trial->session;
    const uint32_t count = trial->count;
    if (!score_by_reference(trial, first_nonce))
        return false;
    const uint64_t bound = trial->scores[count / 2];
    const uint64_t highest = UINT64_MAX >> (64 - session->algo->module.score_bits);
    if (!session_start(session, 0, &trial->work, first_nonce, count, highest) ||
        !session_start(session, 1, &trial->work, first_nonce, count - 1, bound))
        return false;
    const bool first_agrees = agrees(trial, 0, count, highest);
    return agrees(trial, 1, count - 1, bound) && first_agrees;
}

/* Each with the other parts' defaults, which the engine's own checks have covered. */
static void check_candidates(struct tally *tally, struct trial *trial, const char *where) {
    struct session *session = &trial->session;
    const struct nadir_engine *engine = session->shared.engine;
    const char *name = session->algo->module.name;
    struct nadir_candidate candidate;
    for (uint32_t i = 0, last_part = 0; engine_candidate(engine, i, &candidate); i++) {
        const bool is_default = i == 0 || candidate.part != last_part;
        last_part = candidate.part;
        if (is_default && !candidate.has_header)
            continue;
        char place[256];
        snprintf(place, sizeof place, "%s with %s", where, candidate.name);
        trial->work = candidate_work(session->algo, &candidate);
        const bool is_in_use = session_use_variant(session, candidate.name);
        if (!is_in_use && session->unfit)
            log_line(LOG_NOTICE, "%s on %s is left out: %s", name, place, session->problem.text);
        else
            tally_check(tally, is_in_use && session_check(session) && searches_range(trial, 0),
                        name, place, "known answer, hits and minimum", &session->problem);
    }
}

void check_engine(struct tally *tally, const struct algo *algo, const struct nadir_engine *engine,
                  int device, const char *where) {
    const char *name = algo->module.name;
    struct trial trial = {.work = known_work(algo)};
    const struct problem *problem = &trial.session.problem;
    const bool opened = session_open(&trial.session, algo, engine, device);
    tally_check(tally, opened, name, where, "known answer", problem);
    if (!opened)
        return;
    trial.count = session_affordable(&trial.session, RANGE);
    tally_check(tally, searches_range(&trial, 0), name, where, "hits and minimum", problem);

    /* Real headers are full of zeros, which hide mistakes. */
    for (size_t i = 0; i < sizeof trial.header; i++)
        trial.header[i] = (uint8_t)(167 * i + 13);
    trial.work.header = trial.header;
    tally_check(tally, searches_range(&trial, algo_last_nonce(algo) - (trial.count - 1)), name,
                where, "another header, up to the last nonce", problem);
    check_candidates(tally, &trial, where);
    session_close(&trial.session);
}
