#include "src/job/nonce_allocator.h"
#include "tests/unit/unit.h"

static struct nonce_allocator allocator;

struct handout {
    struct roll roll;
    uint64_t first, count;
};

static int forget_everything(void **state) {
    (void)state;
    memset(&allocator, 0, sizeof allocator);
    return 0;
}

static struct job job_at(uint32_t time, size_t extranonce_bytes) {
    struct job job = {.nonces = nonces_between(0, UINT32_MAX),
                      .extranonce_bytes = extranonce_bytes};
    job_set_time(&job, time);
    return job;
}

static void expect(const struct job *job, uint64_t wanted, struct handout expected) {
    struct job_position *position = allocator_resume(&allocator, job);
    const struct nonce_range got = position_take(position, job, wanted);
    assert_int_equal(position->roll.extranonce, expected.roll.extranonce);
    assert_int_equal(position->roll.time, expected.roll.time);
    assert_int_equal(position->roll.version_bits, expected.roll.version_bits);
    assert_int_equal(got.first, expected.first);
    assert_int_equal(got.count, expected.count);
}

static void expect_nothing(const struct job *job) {
    assert_int_equal(position_take(allocator_resume(&allocator, job), job, 1).count, 0);
}

#define ALL (UINT64_C(1) << 32)

TEST(the_last_nonce_is_handed_out_before_the_extranonce_rolls) {
    const struct job job = job_at(100, 4);
    expect(&job, ALL - 1, (struct handout){{0, 100, 0}, 0, ALL - 1});
    expect(&job, 50, (struct handout){{0, 100, 0}, UINT32_MAX, 1});
    expect(&job, 50, (struct handout){{1, 100, 0}, 0, 50});
}

TEST(time_rolls_after_the_extranonce_and_never_wraps) {
    const struct job job = job_at(UINT32_MAX - 1, 1);
    for (uint64_t header = 0; header < 512; header++)
        expect(&job, ALL,
               (struct handout){{header % 256, UINT32_MAX - 1 + header / 256, 0}, 0, ALL});
    expect_nothing(&job);
}

TEST(the_version_rolls_before_the_time_and_stays_in_a_mask_that_changes) {
    struct job job = job_at(100, 0);
    job.version_mask = 0x16000;
    expect(&job, ALL, (struct handout){{0, 100, 0}, 0, ALL});
    expect(&job, ALL, (struct handout){{0, 100, 0x2000}, 0, ALL});
    expect(&job, 5, (struct handout){{0, 100, 0x4000}, 0, 5});
    job.version_mask = 0x12000;
    expect(&job, ALL, (struct handout){{0, 100, 0x10000}, 0, ALL});
    job.version_mask = 0x16000;
    expect(&job, 5, (struct handout){{0, 100, 0x12000}, 0, 5});
    job.version_mask = 0x6000;
    expect(&job, ALL, (struct handout){{0, 101, 0}, 0, ALL});
}

TEST(a_job_that_returns_goes_on_where_it_stopped) {
    const struct job first = job_at(100, 4);
    struct job second = first;
    second.header[4] = 1;
    expect(&first, 10, (struct handout){{0, 100, 0}, 0, 10});
    expect(&second, 20, (struct handout){{0, 100, 0}, 0, 20});
    expect(&first, 10, (struct handout){{0, 100, 0}, 10, 10});
}

TEST(a_later_time_does_not_repeat_what_rolling_covered) {
    const struct job early = job_at(100, 0);
    const struct job later = job_at(101, 0);
    const struct job much_later = job_at(105, 0);
    expect(&early, ALL, (struct handout){{0, 100, 0}, 0, ALL});
    expect(&early, 7, (struct handout){{0, 101, 0}, 0, 7});
    expect(&later, 7, (struct handout){{0, 101, 0}, 7, 7});
    expect(&much_later, 7, (struct handout){{0, 105, 0}, 0, 7});
    expect(&early, 7, (struct handout){{0, 105, 0}, 7, 7});
}

TEST(a_range_may_end_at_the_last_64_bit_nonce) {
    const struct job job = {.nonces = nonces_between(UINT64_MAX - 9, UINT64_MAX)};
    expect(&job, 10, (struct handout){{0, 0, 0}, UINT64_MAX - 9, 10});
    expect_nothing(&job);
    assert_int_equal(nonces_between(0, UINT64_MAX).count, UINT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_last_nonce_is_handed_out_before_the_extranonce_rolls,
                               forget_everything),
        cmocka_unit_test_setup(time_rolls_after_the_extranonce_and_never_wraps, forget_everything),
        cmocka_unit_test_setup(the_version_rolls_before_the_time_and_stays_in_a_mask_that_changes,
                               forget_everything),
        cmocka_unit_test_setup(a_job_that_returns_goes_on_where_it_stopped, forget_everything),
        cmocka_unit_test_setup(a_later_time_does_not_repeat_what_rolling_covered,
                               forget_everything),
        cmocka_unit_test_setup(a_range_may_end_at_the_last_64_bit_nonce, forget_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
