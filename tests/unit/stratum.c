/* The exchange is the one in Stratum's own documentation, whose share solved a testnet block. */
#include "src/pool/held_shares.h"
#include "src/protocol/parts/stratum_v1.h"
#include "tests/unit/session.h"

#define LOGIN_ANSWERS \
    "{\"id\":1,\"result\":[[],\"08000002\",4],\"error\":null}\n{\"id\":2,\"result\":true}\n"
#define NOTIFY                                                                                  \
    "{\"id\":null,\"method\":\"mining.notify\",\"params\":[\"bf\","                             \
    "\"4d16b6f85af6e2198f44ae2a6de67f78487ae5611b77c6c0440b921e00000000\","                     \
    "\"01000000010000000000000000000000000000000000000000000000000000000000000000ffffffff2002"  \
    "0862062f503253482f04b8864e5008\",\"072f736c7573682f000000000100f2052a010000001976a914d23f" \
    "cdf86f7e756a64a7a9688ef9903327048ed988ac00000000\",[],\"00000002\",\"1c2ac4af\","          \
    "\"504e86b9\",false]}\n"
#define DIFFICULTY(value) "{\"method\":\"mining.set_difficulty\",\"params\":[" #value "]}\n"

static bool receive(const char *text) { return stratum_receive(&rig.session, text, strlen(text)); }

static int log_in(void **state) {
    (void)state;
    begin_session(load_algo("sha256d"), &stratum_v1, "slush.miner1");
    return !receive(LOGIN_ANSWERS);
}

static bool hold(struct held_shares *held, const struct nonce_result *share, double now) {
    count_found(&rig.shares);
    return held_add(held, rig.job, share, now);
}

TEST(the_documented_job_gives_the_documented_share) {
    assert_true(receive(NOTIFY));
    assert_int_equal(rig.job->height, 25096);
    struct nonce_result share = {.roll = {0x01000000, 0x504e86ed, 0}, .nonce = 0xb2957c02};
    uint8_t header[NADIR_MAX_HEADER_BYTES];
    job_write_header(rig.job, share.roll, header);
    assert_true(rig.job->algo->module.hash(&(struct nadir_work){.header = header}, share.nonce,
                                           &share.digest));
    assert_number(share.digest.hash,
                  "000000002076870fe65a2b6eeed84fa892c0db924f1482243a6247d931dcab32");

    rig.session.output.length = 0;
    send_share(&share, 0);
    bytes_extend(&rig.session.output, 1);
    assert_string_equal(rig.session.output.data,
                        "{\"id\":5,\"method\":\"mining.submit\",\"params\":[\"slush.miner1\","
                        "\"bf\",\"00000001\",\"504e86ed\",\"b2957c02\"]}\n");
    assert_true(receive("{\"id\":5,\"result\":true}\n{\"id\":5,\"result\":true}\n"));
    assert_int_equal(rig.shares.accepted, 1);
    assert_int_equal(rig.shares.solved, 1);
}

TEST(the_newest_job_gets_the_harder_difficulty) {
    const char *at_4 = "000000003fffc000000000000000000000000000000000000000000000000000";
    assert_true(receive(DIFFICULTY(2) NOTIFY DIFFICULTY(4)));
    assert_number(rig.job->target, at_4);
    assert_int_equal(rig.job_changes, 1);
    assert_true(receive(DIFFICULTY(1)));
    assert_number(rig.job->target, at_4);
    assert_true(receive(NOTIFY));
    assert_number(rig.job->target,
                  "00000000ffff0000000000000000000000000000000000000000000000000000");
}

TEST(a_pool_that_falls_behind_holds_shares_back_but_not_for_ever) {
    assert_true(receive(NOTIFY));
    int sent = 0;
    for (; !stratum_congested(&rig.session, 10) && sent < MAX_PENDING_SHARES; sent++)
        send_share(&(struct nonce_result){0}, 10);
    assert_in_range(sent, 100, MAX_PENDING_SHARES - 1);
    assert_false(stratum_congested(&rig.session, 20));
    assert_true(receive("{\"id\":5,\"result\":true}\n"));
    assert_false(stratum_congested(&rig.session, 10));
}

TEST(a_share_without_a_verdict_is_written_off_once) {
    assert_true(receive(NOTIFY));
    send_share(&(struct nonce_result){0}, 10);
    assert_int_equal(stratum_review_shares(&rig.session, 129), NO_SHARE_TROUBLE);
    assert_int_equal(rig.shares.unanswered, 0);
    assert_int_equal(stratum_review_shares(&rig.session, 130), NO_SHARE_TROUBLE);
    assert_true(receive("{\"id\":5,\"result\":true}\n"));
    assert_int_equal(rig.shares.unanswered, 1);
    assert_int_equal(rig.shares.accepted, 0);
}

TEST(a_held_share_must_meet_the_terms_that_its_job_comes_back_with) {
    assert_true(receive(NOTIFY));
    struct held_shares held = {0};
    struct nonce_result shares[4] = {0};
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        shares[i].roll.time = rig.job->first_time;
    shares[1].roll.time--;
    shares[2].roll.version_bits = 0x2000;
    shares[3].digest.hash[27] = 0x80; /* just under difficulty 2 */
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        assert_true(hold(&held, &shares[i], 0));
    assert_true(receive(DIFFICULTY(2) NOTIFY));
    held_release(&held, &rig.session, 1);
    assert_int_equal(rig.session.pending.sent, 1);
    assert_int_equal(rig.shares.lost, 3);
}

TEST(shares_are_held_in_limited_number_and_for_ten_minutes) {
    assert_true(receive(NOTIFY));
    struct held_shares held = {0};
    for (int i = 0; i < MAX_HELD_SHARES; i++)
        assert_true(hold(&held, &(struct nonce_result){0}, 100));
    assert_false(hold(&held, &(struct nonce_result){0}, 100));
    held_expire(&held, &rig.shares, 699);
    assert_int_equal(rig.shares.lost, 0);
    held_expire(&held, &rig.shares, 700);
    assert_int_equal(rig.shares.lost, MAX_HELD_SHARES);
}

TEST(an_oversized_line_ends_the_connection_with_a_reason) {
    static char spaces[1 << 20];
    memset(spaces, ' ', sizeof spaces);
    for (size_t sent = 0; sent < STRATUM_MAX_LINE_BYTES; sent += sizeof spaces)
        assert_true(stratum_receive(&rig.session, spaces, sizeof spaces));
    assert_false(receive(" "));
    assert_non_null(strstr(rig.session.ending.text, "over 4 MiB"));
}

TEST(no_damage_to_a_job_goes_unexplained_or_crashes) {
    int refused = 0;
    for (size_t at = 0; at < sizeof NOTIFY - 2; at++) {
        for (const char *junk = "\"z,]9\xff"; *junk; junk++) {
            char line[] = NOTIFY;
            line[at] = *junk;
            rig.session.ending.text[0] = '\0';
            const bool goes_on = receive(line);
            assert_int_equal(goes_on, rig.session.ending.text[0] == '\0');
            refused += !goes_on;
        }
    }
    assert_true(refused > (int)sizeof NOTIFY);
}

int main(void) {
#define LOGGED_IN(test) cmocka_unit_test_setup_teardown(test, log_in, hang_up)
    const struct CMUnitTest tests[] = {
        LOGGED_IN(the_documented_job_gives_the_documented_share),
        LOGGED_IN(the_newest_job_gets_the_harder_difficulty),
        LOGGED_IN(a_pool_that_falls_behind_holds_shares_back_but_not_for_ever),
        LOGGED_IN(a_share_without_a_verdict_is_written_off_once),
        LOGGED_IN(a_held_share_must_meet_the_terms_that_its_job_comes_back_with),
        LOGGED_IN(shares_are_held_in_limited_number_and_for_ten_minutes),
        LOGGED_IN(an_oversized_line_ends_the_connection_with_a_reason),
        LOGGED_IN(no_damage_to_a_job_goes_unexplained_or_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
