/* Failover among real pools, whose links, devices and clock are the test's. The expected times are
 * those of docs/pools.md. */
#include "src/pool/failover.h"
#include "src/job/target.h"
#include "tests/unit/unit.h"

#define REVIEW_SECONDS 0.125
enum { NOTHING = -1 };

static struct {
    struct failover failover;
    struct pool_policy policy;
    struct sink sink;
    struct share_table shares;
    struct link links[MAX_POOLS];
    unsigned opened[MAX_POOLS];
    uint64_t serial;
    double now;
    int mined; /* the pool whose job the devices have */
    bool stopped, batch_is_running, verdict_is_due;
    enum status status;
    unsigned submitted;
} rig;

static void on_job(struct sink *sink, struct job *job, bool clean) {
    (void)sink, (void)clean;
    rig.mined = (int)job->pool;
}

static void on_withdrawal(struct sink *sink, enum job_state state) {
    (void)sink, (void)state;
    rig.mined = NOTHING;
}

static void on_verdict(struct sink *sink, struct share_summary share, const char *rejection) {
    count_verdict(&sink->shares->of_pool[share.pool], share, !rejection);
}

static void on_stop(struct sink *sink, enum status status) {
    (void)sink;
    rig.stopped = true;
    rig.status = status;
}

static bool expects_shares(struct sink *sink, uint64_t link_serial) {
    (void)sink, (void)link_serial;
    return rig.batch_is_running;
}

static void on_change(void *owner) { (void)owner; }

static void close_link(struct link *link) { (void)link; }

static void submit(struct link *link, const struct job *job, const struct nonce_result *share) {
    (void)link, (void)job, (void)share;
    rig.submitted++;
}

static bool awaits_verdict(struct link *link) {
    (void)link;
    return rig.verdict_is_due;
}

static void open_pool(struct failover *failover, struct pool *pool, double now) {
    (void)failover, (void)now;
    if (pool->link)
        return;
    rig.opened[pool->index]++;
    rig.links[pool->index] =
        (struct link){.close = close_link, .submit = submit, .awaits_verdict = awaits_verdict};
    pool->link = &rig.links[pool->index];
    pool->link_serial = ++rig.serial;
}

static struct pool *pool_at(unsigned index) { return &rig.failover.pools[index]; }

static void pass(double seconds) {
    const double until = rig.now + seconds;
    do {
        rig.now += seconds > 0 ? REVIEW_SECONDS : 0;
        failover_review(&rig.failover, rig.now);
    } while (rig.now < until);
}

/* With -r 1 and -R 5, the defaults for several pools. */
static void start(unsigned count) {
    memset(&rig, 0, sizeof rig);
    rig.now = 1000;
    rig.mined = NOTHING;
    rig.policy.retry = (struct retry_policy){.pause = 5, .retries = 1, .retries_with_backups = 1};
    rig.sink = (struct sink){.job = on_job,
                             .withdraw_jobs = on_withdrawal,
                             .verdict = on_verdict,
                             .stop = on_stop,
                             .expects_shares = expects_shares,
                             .shares = &rig.shares};
    rig.failover.sink = &rig.sink;
    rig.failover.open = open_pool;
    rig.failover.longest_batch_seconds = 60;
    const struct algo *algo = load_algo("sha256d");
    const struct pool_config config = {.url = "stratum+tcp://pool:1", .user = "me"};
    for (unsigned i = 0; i < count; i++) {
        struct problem problem;
        assert_true(pool_init(pool_at(rig.failover.count++), &config, &rig.policy, algo, &problem));
        pool_at(i)->index = i;
        pool_at(i)->sink = &rig.sink;
        pool_at(i)->on_change = on_change;
    }
    failover_start(&rig.failover, rig.now);
}

static int finish(void **state) {
    (void)state;
    for (unsigned i = 0; i < rig.failover.count; i++) {
        pool_close_link(pool_at(i));
        pool_free(pool_at(i));
    }
    return 0;
}

/* The rest do what a link would. */

static void serve_at(unsigned index, double network_difficulty) {
    assert_non_null(pool_at(index)->link);
    struct job *job = job_new(pool_at(index)->algo, sizeof *job);
    target_from_difficulty(1, job->target);
    target_from_difficulty(network_difficulty, job->block_target);
    pool_take_job(pool_at(index), job, true, rig.now);
    job_release(job);
    pass(0);
}

static void serve(unsigned index) { serve_at(index, 1); }

/* Returns the pause before the next attempt. */
static double fail_once(unsigned index) {
    assert_non_null(pool_at(index)->link);
    const double pause = retry_after_failure(&pool_at(index)->retry, "refused", false, rig.now);
    pool_withdraw_job(pool_at(index), JOB_SUSPENDED);
    pass(0);
    return pause;
}

static double go_down(unsigned index) {
    double pause = 0;
    for (int attempts = 0; attempts < 3 && !pool_at(index)->retry.down; attempts++)
        pause = fail_once(index);
    assert_true(pool_at(index)->retry.down);
    return pause;
}

static void accept_share(unsigned index) {
    count_found(pool_shares(pool_at(index)));
    pool_take_verdict(pool_at(index), (struct share_summary){.pool = index}, NULL, rig.now);
    pass(0);
}

/* One letter for each pool: standby, connecting, mining, paused, down, or x for disabled. */
static void assert_states(const char *expected) {
    char states[MAX_POOLS + 1] = "";
    for (unsigned i = 0; i < rig.failover.count; i++)
        states[i] = "scmpdx"[pool_report(pool_at(i), rig.now).state];
    assert_string_equal(states, expected);
    assert_int_equal(rig.mined, strchr(states, 'm') ? strchr(states, 'm') - states : NOTHING);
}

TEST(a_backup_is_opened_only_once_the_retries_are_used_up) {
    start(3);
    pass(30);
    assert_states("css");
    assert_true(fail_once(0) == 5);
    assert_states("css");
    fail_once(0);
    assert_states("dcs");
    serve(1);
    pass(3600);
    assert_states("dms");
    assert_true(rig.opened[0] == 1 && rig.opened[1] == 1 && rig.opened[2] == 0);
    assert_false(rig.stopped);
}

TEST(a_connection_that_had_work_for_five_seconds_is_remade_at_once_and_costs_no_retry) {
    start(2);
    for (int drops = 0; drops < 10; drops++) {
        serve(0);
        pass(5);
        assert_true(fail_once(0) == 0);
        assert_states("cs");
    }
    serve(0);
    pass(4);
    assert_true(fail_once(0) == 5);
    assert_int_equal(pool_report(pool_at(0), rig.now).disconnects, 11);
}

TEST(the_pause_doubles_from_the_sixth_attempt_without_work_up_to_a_minute) {
    static const double pauses[] = {5, 5, 5, 5, 5, 10, 20, 40, 60, 60};
    start(1);
    rig.policy.retry.retries = -1;
    for (size_t i = 0; i < COUNT_OF(pauses); i++)
        assert_true(fail_once(0) == pauses[i]);
    serve(0);
    assert_true(fail_once(0) == 5);
}

TEST(the_first_pool_is_returned_to_when_it_serves_a_job_and_the_backup_is_then_closed) {
    start(2);
    go_down(0);
    serve(1);
    pass(10);
    serve(0);
    assert_states("ms");
    pass(1);
    assert_non_null(pool_at(1)->link);
    pass(REVIEW_SECONDS);
    assert_null(pool_at(1)->link);
    assert_true(pool_at(1)->status.mining_seconds == 10);
}

TEST(a_pool_that_was_left_waits_for_a_slow_batch_and_for_its_verdicts) {
    start(2);
    go_down(0);
    serve(1);
    rig.batch_is_running = true;
    serve(0);
    pass(60);
    assert_non_null(pool_at(1)->link);
    rig.verdict_is_due = true;
    pass(60);
    assert_non_null(pool_at(1)->link);
    rig.verdict_is_due = false;
    pass(0);
    assert_null(pool_at(1)->link);
}

TEST(a_share_goes_to_the_link_that_brought_its_job_or_is_lost_there) {
    start(2);
    go_down(0);
    serve(1);
    struct job *job = job_hold(pool_at(1)->job);
    serve(0);
    count_found(&rig.shares.of_pool[job->pool]);
    pool_submit(pool_at(job->pool), job, &(struct nonce_result){0});
    pass(2);
    go_down(0);
    serve(1);
    count_found(&rig.shares.of_pool[job->pool]);
    pool_submit(pool_at(job->pool), job, &(struct nonce_result){0});
    job_release(job);
    assert_int_equal(rig.submitted, 1);
    assert_true(rig.shares.of_pool[1].lost == 1 && rig.shares.of_pool[0].found == 0);
}

TEST(each_relapse_waits_four_times_as_long_until_ten_good_minutes_are_past) {
    static const double pauses[] = {5, 20, 80, 320, 1280, 1800, 1800};
    start(2);
    for (size_t i = 0; i < COUNT_OF(pauses); i++) {
        assert_true(go_down(0) == pauses[i]);
        serve(1);
        pass(pauses[i]);
        serve(0);
    }
    assert_int_equal(rig.opened[0], 1);
    pass(600);
    assert_true(go_down(0) == 5);
}

TEST(with_nothing_else_to_mine_on_a_relapse_waits_only_the_usual_pause) {
    start(2);
    go_down(0);
    serve(1);
    serve(0);
    assert_true(go_down(0) == 20);
    go_down(1);
    assert_states("dd");
    pass(5);
    assert_int_equal(rig.opened[0], 1);
    pass(REVIEW_SECONDS);
    assert_int_equal(rig.opened[0], 2);
    pass(3600);
    assert_false(rig.stopped);
}

TEST(a_pool_that_is_given_up_ends_the_run_only_if_it_is_the_last) {
    start(2);
    pool_give_up(pool_at(0), STATUS_BAD_INPUT, NULL);
    pass(0);
    assert_states("xc");
    assert_false(rig.stopped);
    pool_give_up(pool_at(1), STATUS_RETRIES_USED_UP, NULL);
    pass(0);
    assert_true(rig.stopped && rig.status == STATUS_RETRIES_USED_UP);
}

TEST(a_lone_pool_that_uses_up_its_retries_is_to_end_the_run) {
    start(1);
    assert_true(fail_once(0) == 5);
    assert_true(fail_once(0) < 0);
}

TEST(a_time_limit_counts_from_the_first_batch_and_the_next_pool_takes_over_without_a_gap) {
    start(2);
    pool_at(0)->config.limits.seconds = pool_at(1)->config.limits.seconds = 10;
    serve(0);
    pass(100);
    failover_note_batch(&rig.failover, rig.now);
    pass(10 - REVIEW_SECONDS);
    assert_states("ms");
    pass(REVIEW_SECONDS);
    assert_states("mc");
    serve(1);
    failover_note_batch(&rig.failover, rig.now);
    pass(10);
    assert_states("cm");
}

TEST(backups_rotate_by_their_shares_while_a_first_pool_without_limits_keeps_its_place) {
    start(3);
    pool_at(1)->config.limits.shares = 2;
    go_down(0);
    serve(1);
    accept_share(1);
    assert_states("dms");
    accept_share(1);
    serve(2);
    assert_states("dsm");
    serve(0);
    assert_states("mss");
}

TEST(a_backup_is_used_while_the_difficulty_is_too_high_and_until_it_is_low_again) {
    start(2);
    pool_at(0)->config.max_diff = 100;
    rig.policy.resume_diff = 50;
    serve_at(0, 64);
    assert_states("ms");
    serve_at(0, 128);
    serve(1);
    serve_at(0, 64);
    assert_states("pm");
    serve_at(0, 32);
    assert_states("ms");
}

TEST(a_pool_whose_work_fits_no_card_is_passed_over_for_half_an_hour_unless_it_is_the_last) {
    start(2);
    serve(0);
    assert_true(failover_leave_unfit(&rig.failover, "too large", rig.now));
    pass(0);
    serve(1);
    assert_false(failover_leave_unfit(&rig.failover, "too large", rig.now));
    pass(1800 - REVIEW_SECONDS);
    assert_states("dm");
    pass(REVIEW_SECONDS);
    assert_states("cm");
}

TEST(a_pool_that_the_operator_prefers_is_tried_at_once_and_kept) {
    start(3);
    go_down(0);
    go_down(1);
    serve(2);
    failover_prefer(&rig.failover, 1, rig.now);
    assert_states("dcm");
    assert_int_equal(rig.opened[1], 2);
    serve(1);
    pass(2);
    assert_states("sms");
    go_down(1);
    assert_states("sdc");
}

int main(void) {
#define ALONE(test) cmocka_unit_test_teardown(test, finish)
    const struct CMUnitTest tests[] = {
        ALONE(a_backup_is_opened_only_once_the_retries_are_used_up),
        ALONE(a_connection_that_had_work_for_five_seconds_is_remade_at_once_and_costs_no_retry),
        ALONE(the_pause_doubles_from_the_sixth_attempt_without_work_up_to_a_minute),
        ALONE(the_first_pool_is_returned_to_when_it_serves_a_job_and_the_backup_is_then_closed),
        ALONE(a_pool_that_was_left_waits_for_a_slow_batch_and_for_its_verdicts),
        ALONE(a_share_goes_to_the_link_that_brought_its_job_or_is_lost_there),
        ALONE(each_relapse_waits_four_times_as_long_until_ten_good_minutes_are_past),
        ALONE(with_nothing_else_to_mine_on_a_relapse_waits_only_the_usual_pause),
        ALONE(a_pool_that_is_given_up_ends_the_run_only_if_it_is_the_last),
        ALONE(a_lone_pool_that_uses_up_its_retries_is_to_end_the_run),
        ALONE(a_time_limit_counts_from_the_first_batch_and_the_next_pool_takes_over_without_a_gap),
        ALONE(backups_rotate_by_their_shares_while_a_first_pool_without_limits_keeps_its_place),
        ALONE(a_backup_is_used_while_the_difficulty_is_too_high_and_until_it_is_low_again),
        ALONE(a_pool_whose_work_fits_no_card_is_passed_over_for_half_an_hour_unless_it_is_the_last),
        ALONE(a_pool_that_the_operator_prefers_is_tried_at_once_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
