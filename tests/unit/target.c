#include "src/job/target.h"
#include "tests/unit/unit.h"

/* The examples of the Bitcoin wiki's "Difficulty" page. */
static bool from_bits(uint32_t bits, uint8_t target[NADIR_HASH_BYTES]) {
    return target_from_bits((const uint8_t *)&bits, target);
}

TEST(bits_give_the_documented_target_and_difficulty) {
    uint8_t target[NADIR_HASH_BYTES];
    assert_true(from_bits(0x1b0404cb, target));
    assert_number(target, "00000000000404cb000000000000000000000000000000000000000000000000");
    assert_int_equal((uint64_t)(target_difficulty(target) * 1e6), 16307420938);
    assert_true(from_bits(0x1d00ffff, target));
    assert_true(target_difficulty(target) == 1);
}

/* Bitcoin Core's SetCompact cases. */
TEST(bits_that_are_zero_negative_or_too_large_are_refused) {
    uint8_t target[NADIR_HASH_BYTES];
    const uint32_t refused[] = {0, 0x00123456, 0x01003456, 0x04923456, 0xff123456, 0x21010000};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_false(from_bits(refused[i], target));
        assert_true(target_is_zero(target));
    }
    assert_true(from_bits(0x02123456, target));
    assert_number(target, "0000000000000000000000000000000000000000000000000000000000001234");
    assert_true(from_bits(0x20123456, target));
    assert_number(target, "1234560000000000000000000000000000000000000000000000000000000000");
}

TEST(difficulty_divides_the_first_target_and_saturates) {
    uint8_t target[NADIR_HASH_BYTES];
    target_from_difficulty(1, target);
    assert_number(target, "00000000ffff0000000000000000000000000000000000000000000000000000");
    target_from_difficulty(0x1p32, target);
    assert_number(target, "0000000000000000ffff00000000000000000000000000000000000000000000");
    target_from_difficulty(1.0 / 65536, target);
    assert_number(target, "0000ffff00000000000000000000000000000000000000000000000000000000");
    target_from_difficulty(1e-300, target);
    assert_number(target, "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff");
    target_from_difficulty(1e300, target);
    assert_number(target, "0000000000000000000000000000000000000000000000000000000000000000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_give_the_documented_target_and_difficulty),
        cmocka_unit_test(bits_that_are_zero_negative_or_too_large_are_refused),
        cmocka_unit_test(difficulty_divides_the_first_target_and_saturates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
