/* A module whose table depends on the height, but which has no seeds as Ethash has. */
#include "src/cli/commands/builtin_work.h"
#include "src/protocol/registry.h"
#include "tests/unit/unit.h"

static struct algo seedless;

static bool adopt_kawpow_without_seeds(bool keeps_one_function) {
    struct nadir_algo description = load_algo("kawpow")->module;
    description.seed_of_height = NULL;
    if (!keeps_one_function)
        description.height_of_seed = NULL;
    struct problem problem;
    return algo_adopt(&seedless, &description, "seedless.so", &problem);
}

TEST(the_seed_functions_come_both_or_neither) {
    assert_true(adopt_kawpow_without_seeds(false));
    assert_false(adopt_kawpow_without_seeds(true));
}

TEST(a_family_whose_jobs_have_seeds_refuses_it) {
    assert_non_null(family_of(load_algo("kawpow")));
    assert_true(adopt_kawpow_without_seeds(false));
    assert_null(family_of(&seedless));
}

TEST(its_benchmark_stays_at_one_height) {
    assert_true(adopt_kawpow_without_seeds(false));
    struct source *source = builtin_source_new(&seedless, false, NULL, (struct mining_limits){0});
    const bool moves_on = source->searched != NULL;
    free(source);
    assert_false(moves_on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seed_functions_come_both_or_neither),
        cmocka_unit_test(a_family_whose_jobs_have_seeds_refuses_it),
        cmocka_unit_test(its_benchmark_stays_at_one_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
