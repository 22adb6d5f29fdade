/* What the host makes of an engine's word, with a real engine whose outcomes are then damaged. */
#include "src/worker/verify.h"
#include "src/module/variant.h"
#include "tests/unit/unit.h"

enum { GENESIS_NONCE = 2083236893, GENESIS_OFFSET = 40 };

static struct {
    struct verifier verifier;
    struct backlog backlog;
    struct nadir_engine engine;
    const struct nadir_engine *honest;
    void (*damage)(struct nadir_outcome *outcome);
    struct assignment batch;
    uint64_t shares, wrong, hashes, last_share;
    bool cancel_after_a_part;
} rig;

static bool finish_damaged(struct nadir_session *session, unsigned slot,
                           struct nadir_outcome *outcome) {
    const bool finished = rig.honest->finish(session, slot, outcome);
    if (rig.damage)
        rig.damage(outcome);
    return finished;
}

static void on_report(struct verifier *verifier, struct report *report) {
    (void)verifier;
    rig.wrong += report->kind == REPORT_HARDWARE_ERROR;
    if (report->kind == REPORT_SHARE) {
        assert_true(rig.shares++ == 0 || report->share.nonce > rig.last_share);
        rig.last_share = report->share.nonce;
    } else if (report->kind == REPORT_BATCH) {
        rig.hashes += report->batch.nonces.count;
        rig.backlog.generation += rig.cancel_after_a_part;
    }
}

static int open_rig(void **state) {
    (void)state;
    const struct algo *algo = load_algo("sha256d");
    memset(&rig, 0, sizeof rig);
    rig.honest = engine_of_variant(algo, NADIR_BACKEND_CPU, "scalar");
    rig.engine = *rig.honest;
    rig.engine.finish = finish_damaged;
    rig.verifier = (struct verifier){.backlog = &rig.backlog, .send = on_report};
    rig.batch = (struct assignment){.nonces = {GENESIS_NONCE - GENESIS_OFFSET, 100}};
    memcpy(rig.batch.header, algo->known_header, algo->module.header_bytes);
    memcpy(rig.batch.target, algo->known_hash, NADIR_HASH_BYTES);
    return !session_open(&rig.verifier.session, algo, &rig.engine, 0);
}

static int close_rig(void **state) {
    (void)state;
    session_close(&rig.verifier.session);
    return 0;
}

static void search(void) {
    assert_true(verify_start(&rig.verifier, 0, &rig.batch));
    assert_true(verify_finish(&rig.verifier, 0, &rig.batch));
}

TEST(the_low_bits_decide_between_equal_scores) {
    search();
    assert_int_equal(rig.shares, 1);
    rig.batch.target[0]--;
    search();
    assert_int_equal(rig.shares, 1);
    assert_int_equal(rig.wrong, 0);
}

static void list_junk(struct nadir_outcome *outcome) {
    static const uint32_t hits[] = {3, GENESIS_OFFSET, GENESIS_OFFSET, 100};
    outcome->hits = hits;
    outcome->hit_count = outcome->hits_listed = COUNT_OF(hits);
}

TEST(false_repeated_and_foreign_hits_never_become_shares) {
    rig.damage = list_junk;
    search();
    assert_int_equal(rig.shares, 1);
    assert_int_equal(rig.last_share, GENESIS_NONCE);
    assert_int_equal(rig.wrong, 2);
}

static void raise_minimum(struct nadir_outcome *outcome) { outcome->min_score++; }

TEST(a_wrong_minimum_is_noticed_without_any_hit) {
    rig.damage = raise_minimum;
    rig.batch.nonces.first = 0;
    search();
    assert_int_equal(rig.shares, 0);
    assert_int_equal(rig.wrong, 1);
}

TEST(a_full_hit_list_loses_nothing) {
    rig.batch.nonces.count = 10007;
    memset(rig.batch.target, 0xff, NADIR_HASH_BYTES);
    search();
    assert_int_equal(rig.shares, 10007);
    assert_int_equal(rig.hashes, 10007);
}

TEST(cancelled_work_stops_between_parts_and_counts_only_those_done) {
    rig.batch.nonces.count = 100000;
    rig.cancel_after_a_part = true;
    memset(rig.batch.target, 0xff, NADIR_HASH_BYTES);
    search();
    assert_in_range(rig.shares, 1, 2000);
    assert_int_equal(rig.hashes, rig.shares);
}

int main(void) {
#define RIGGED(test) cmocka_unit_test_setup_teardown(test, open_rig, close_rig)
    const struct CMUnitTest tests[] = {
        RIGGED(the_low_bits_decide_between_equal_scores),
        RIGGED(false_repeated_and_foreign_hits_never_become_shares),
        RIGGED(a_wrong_minimum_is_noticed_without_any_hit),
        RIGGED(a_full_hit_list_loses_nothing),
        RIGGED(cancelled_work_stops_between_parts_and_counts_only_those_done),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
