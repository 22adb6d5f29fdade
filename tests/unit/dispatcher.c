#include "src/supervisor/dispatcher.h"
#include "tests/unit/unit.h"

static struct dispatcher dispatcher;
static const struct algo *algo;

static void add_job(void) {
    struct job *job = job_new(algo, sizeof *job);
    dispatcher_add(&dispatcher, job);
    job_release(job);
}

static int start_afresh(void **state) {
    (void)state;
    memset(&dispatcher, 0, sizeof dispatcher);
    algo = load_algo("sha256d");
    return 0;
}

static int drop_jobs(void **state) {
    (void)state;
    dispatcher_drop_jobs(&dispatcher);
    return 0;
}

TEST(every_worker_gets_a_part_of_a_single_header) {
    struct assignment assignment;
    add_job();
    for (uint64_t worker = 0; worker < 8; worker++) {
        assert_true(dispatcher_assign(&dispatcher, UINT32_MAX, 8, &assignment));
        assert_int_equal(assignment.nonces.first, worker << 29);
        assert_int_equal(assignment.nonces.count, 1 << 29);
    }
    assert_false(dispatcher_assign(&dispatcher, 1, 8, &assignment));
}

TEST(a_burst_of_jobs_keeps_the_one_being_mined_until_a_clean) {
    struct assignment mined;
    add_job();
    assert_true(dispatcher_assign(&dispatcher, 1, 1, &mined));
    for (int i = 0; i < 2 * KEPT_JOBS; i++)
        add_job();
    assert_non_null(dispatcher_find(&dispatcher, mined.job_id));
    assert_int_not_equal(dispatcher.generation, mined.generation);
    dispatcher_drop_jobs(&dispatcher);
    assert_null(dispatcher_find(&dispatcher, mined.job_id));
}

TEST(a_withdrawn_job_is_remembered_through_a_burst_of_clean_ones) {
    struct assignment mined;
    add_job();
    assert_true(dispatcher_assign(&dispatcher, 1, 1, &mined));
    dispatcher_withdraw(&dispatcher, JOB_SUSPENDED);
    assert_false(dispatcher_assign(&dispatcher, 1, 1, &(struct assignment){0}));
    for (int i = 0; i < 2 * KEPT_JOBS; i++) {
        add_job();
        dispatcher_withdraw(&dispatcher, JOB_ENDED);
    }
    assert_null(dispatcher_current(&dispatcher));
    assert_int_equal(dispatcher_find(&dispatcher, mined.job_id)->state, JOB_SUSPENDED);
}

TEST(a_suspended_job_outlasts_a_flood_of_jobs_that_are_mined) {
    struct assignment suspended;
    struct assignment later[2 * KEPT_JOBS];
    add_job();
    assert_true(dispatcher_assign(&dispatcher, 1, 1, &suspended));
    dispatcher_withdraw(&dispatcher, JOB_SUSPENDED);
    for (size_t i = 0; i < COUNT_OF(later); i++) {
        add_job();
        assert_true(dispatcher_assign(&dispatcher, 1, 1, &later[i]));
    }
    assert_int_equal(dispatcher_find(&dispatcher, suspended.job_id)->state, JOB_SUSPENDED);
    assert_null(dispatcher_find(&dispatcher, later[0].job_id));
    assert_int_equal(dispatcher_find(&dispatcher, later[KEPT_JOBS + 1].job_id)->state, JOB_LIVE);
}

int main(void) {
#define AFRESH(test) cmocka_unit_test_setup_teardown(test, start_afresh, drop_jobs)
    const struct CMUnitTest tests[] = {
        AFRESH(every_worker_gets_a_part_of_a_single_header),
        AFRESH(a_burst_of_jobs_keeps_the_one_being_mined_until_a_clean),
        AFRESH(a_withdrawn_job_is_remembered_through_a_burst_of_clean_ones),
        AFRESH(a_suspended_job_outlasts_a_flood_of_jobs_that_are_mined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
