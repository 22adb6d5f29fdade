#include <math.h>
#include <openssl/sha.h>

#include "src/base/log.h"
#include "src/job/target.h"
#include "src/supervisor/meter.h"
#include "tests/unit/unit.h"

TEST(the_recent_rate_follows_a_change_and_falls_to_zero) {
    struct meter meter = {0};
    assert_true(meter_recent_rate(&meter, 5) == 0);
    for (int second = 1; second <= 100; second++)
        meter_add(&meter, second <= 50 ? 1000 : 3000, 1, 500 + second);
    assert_true(meter_recent_rate(&meter, 600) == 3000);
    assert_true(meter_average_rate(&meter) == 2000);
    assert_true(meter_seconds(&meter) == 100);
    assert_true(meter_recent_rate(&meter, 620) == 0);
    meter_add(&meter, 500, 1, 900);
    assert_true(meter_recent_rate(&meter, 900) == 500);
}

/* The window moves in steps of a fifteenth, so it spans at most that much more than -N. */
TEST(the_recent_rate_forgets_what_is_older_than_the_window_and_nothing_newer) {
    struct meter meter = {.window = 30};
    for (int second = 1; second <= 200; second++) {
        meter_add(&meter, second <= 100 ? 4000 : 1000, 1, 500 + second);
        const double fast_seconds = fmin(fmax(130 - second, 0), 30);
        const double most_fast_seconds = fmin(fmax(132 - second, 0), 32);
        assert_in_range(meter_recent_rate(&meter, 500 + second), 1000 + 3000 * fast_seconds / 30,
                        1000 + 3000 * most_fast_seconds / 32);
    }
}

/* Each batch counts 64 nonces, and hashes `distinct` of them. */
static double yield_of(unsigned distinct) {
    struct minima minima = {0};
    for (uint32_t nonce = 0; minima.count < 2500;) {
        uint8_t lowest[NADIR_HASH_BYTES];
        for (unsigned i = 0; i < distinct; i++, nonce++) {
            uint8_t hash[NADIR_HASH_BYTES];
            SHA256((const uint8_t *)&nonce, sizeof nonce, hash);
            if (i == 0 || target_compare(hash, lowest) < 0)
                memcpy(lowest, hash, sizeof lowest);
        }
        minima_add(&minima, 64, lowest);
    }
    return minima_yield(&minima);
}

TEST(the_minima_show_a_kernel_that_skips_nonces) { /* within three standard errors */
    assert_in_range(1000 * yield_of(64), 940, 1060);
    assert_in_range(1000 * yield_of(32), 470, 530);
}

TEST(prefixes_change_where_ccminer_changes_them) {
    assert_string_equal(format_rate(9999).text, "9999.00 H/s");
    assert_string_equal(format_rate(1e4).text, "10.00 kH/s");
    assert_string_equal(format_rate(8123.4e6).text, "8123.40 MH/s");
    assert_string_equal(format_rate(1e13).text, "10.00 TH/s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_recent_rate_follows_a_change_and_falls_to_zero),
        cmocka_unit_test(the_recent_rate_forgets_what_is_older_than_the_window_and_nothing_newer),
        cmocka_unit_test(the_minima_show_a_kernel_that_skips_nonces),
        cmocka_unit_test(prefixes_change_where_ccminer_changes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
