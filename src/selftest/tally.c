#include "src/selftest/tally.h"

#include "src/base/log.h"

void tally_check(struct tally *tally, bool passed, const char *subject, const char *where,
                 const char *check, const char *problem) {
    tally->passed += passed;
    tally->failed += !passed;
    if (tally->as_json)
        print_json(json_pack("{s:s, s:s, s:s, s:b, s:s*}", "subject", subject, "on", where, "check",
                             check, "passed", passed, "problem", passed ? NULL : problem));
    else if (passed)
        printf("ok   %s on %s: %s\n", subject, where, check);
    else
        printf("FAIL %s on %s: %s: %s\n", subject, where, check, problem);
    fflush(stdout);
}

void tally_print_total(const struct tally *tally) {
    if (tally->as_json)
        print_json(json_pack("{s:i, s:i}", "passed", tally->passed, "failed", tally->failed));
    else
        printf("%u passed, %u failed\n", tally->passed, tally->failed);
}
