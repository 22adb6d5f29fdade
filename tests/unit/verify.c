/* What the host makes of an engine's word, with a real engine whose outcomes are then damaged. */
#include "src/worker/verify.h"
#include "src/algo/choose.h"
#include "tests/unit/unit.h"

enum { GENESIS_NONCE = 2083236893, GENESIS_OFFSET = 40 };

static struct {
    struct settler settler;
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

static void on_report(struct settler *settler, struct report *report) {
    (void)settler;
    rig.wrong += report->kind == REPORT_WRONG;
    if (report->kind == REPORT_SHARE) {
        assert_true(rig.shares++ == 0 || report->share.nonce > rig.last_share);
        rig.last_share = report->share.nonce;
    } else if (report->kind == REPORT_BATCH) {
        rig.hashes += report->batch.hashes;
        rig.backlog.generation += rig.cancel_after_a_part;
    }
}

static int open_rig(void **state) {
    (void)state;
    const struct algo *algo = load_algo("sha256d");
    struct problem problem;
    memset(&rig, 0, sizeof rig);
    rig.honest = choose_engine(algo, NADIR_BACKEND_CPU, "scalar", &problem);
    rig.engine = *rig.honest;
    rig.engine.finish = finish_damaged;
    rig.settler = (struct settler){.backlog = &rig.backlog, .send = on_report};
    rig.batch = (struct assignment){.first_nonce = GENESIS_NONCE - GENESIS_OFFSET, .count = 100};
    memcpy(rig.batch.header, algo->known_header, HEADER_BYTES);
    memcpy(rig.batch.target, algo->known_hash, NADIR_HASH_BYTES);
    return !session_open(&rig.settler.session, algo, &rig.engine, 0);
}

static int close_rig(void **state) {
    (void)state;
    session_close(&rig.settler.session);
    return 0;
}

static void settle(void) {
    assert_true(settle_start(&rig.settler, 0, &rig.batch));
    assert_true(settle_finish(&rig.settler, 0, &rig.batch));
}

TEST(the_low_bits_decide_between_equal_scores) {
    settle();
    assert_int_equal(rig.shares, 1);
    rig.batch.target[0]--;
    settle();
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
    settle();
    assert_int_equal(rig.shares, 1);
    assert_int_equal(rig.last_share, GENESIS_NONCE);
    assert_int_equal(rig.wrong, 2);
}

static void raise_minimum(struct nadir_outcome *outcome) { outcome->min_score++; }

TEST(a_wrong_minimum_is_noticed_without_any_hit) {
    rig.damage = raise_minimum;
    rig.batch.first_nonce = 0;
    settle();
    assert_int_equal(rig.shares, 0);
    assert_int_equal(rig.wrong, 1);
}

TEST(a_full_hit_list_loses_nothing) {
    rig.batch.count = 10007;
    memset(rig.batch.target, 0xff, NADIR_HASH_BYTES);
    settle();
    assert_int_equal(rig.shares, 10007);
    assert_int_equal(rig.hashes, 10007);
}

TEST(cancelled_work_stops_between_parts_and_counts_only_those_done) {
    rig.batch.count = 100000;
    rig.cancel_after_a_part = true;
    memset(rig.batch.target, 0xff, NADIR_HASH_BYTES);
    settle();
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
