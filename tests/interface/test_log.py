"""ccminer's log lines and exit statuses on a pool, and the flags that change what is logged."""

import re
from datetime import UTC, datetime, timedelta

from support.miner import Miner, pool_flags, run
from support.node import in_turn
from support.pool import EASY, HARD, HEIGHT, Pool, refuse_with

RATE = r"\d{1,4}\.\d\d [kMGT]?H/s"


class TestLog:
    def mined(self, pool, *words, shares=1, status=0, env=None):
        done = run(*pool_flags(pool, "--shares-limit", shares, *words), env=env, status=status)
        return done.stdout

    def assert_lines(self, log, *patterns):
        for pattern in patterns:
            assert re.search(rf"(?m)^\[[-\d]{{10}} [:\d]{{8}}\] {pattern}$", log)

    def test_a_run_is_told_in_ccminers_words_and_in_local_time(self):
        pool = Pool(difficulty=EASY, refusal=in_turn(None, "Job not found", None))
        log = self.mined(pool, shares=2, env={"TZ": "EAST-9"})
        self.assert_lines(
            log,
            f"Starting on {re.escape(pool.url)}",
            r"1 miner thread started, using 'sha256d' algorithm\.",
            r"Stratum difficulty set to 0\.000976562",
            rf"sha256d block {HEIGHT}, diff 1(\.0+)?",
            rf"accepted: 1/1 \(diff \d+\.\d{{3}}\), {RATE} \(yes!\)",
            rf"accepted: 1/2 \(diff \d+\.\d{{3}}\), {RATE} \(booooo\)",
            "reject reason: Job not found",
        )
        stamp = datetime.fromisoformat(f"{log[1:20]}+09:00")
        assert abs(stamp - datetime.now(UTC)) < timedelta(minutes=10)

    def test_a_share_that_is_a_block_is_cheered(self):
        pool = Pool(difficulty=EASY, bits=0x207FFFFF)
        self.assert_lines(self.mined(pool), rf"accepted: 1/1 .*, {RATE} \(yay!!!\) solved: 1")

    def test_a_refused_login_uses_up_the_retries_with_status_2(self):
        pool = Pool()
        pool.handlers["mining.authorize"] = refuse_with("Unauthorized worker")
        log = self.mined(pool, "-r", 1, "-R", 1, status=2)
        assert "Stratum authentication failed" in log
        self.assert_lines(log, r"\.\.\.retry after 1 seconds")

    def test_a_lost_link_is_interrupted(self):
        with Pool(difficulty=EASY) as pool, Miner(*pool_flags(pool)) as miner:
            # Sooner, it could pass for choking on mining.extranonce.subscribe, and go unlogged.
            miner.wait_for("accepted: 1/1")
            pool.drop_connections()
            miner.wait_for("] Stratum connection interrupted")

    def test_the_last_of_hide_diff_and_show_diff_counts(self):
        pool = Pool(difficulty=EASY, refusal=in_turn("Stale", None))
        log = self.mined(pool, "--show-diff", "--hide-diff", shares=2)
        self.assert_lines(log, rf"accepted: 1/2 \(50\.00%\), {RATE} \(yes!\)")
        assert "1/1 (diff " in self.mined(pool, "--hide-diff", "--show-diff")

    def test_quiet_debug_and_protocol_dump_each_change_the_detail(self):
        marks = {"usual": "Starting on", "debug": "unknown stratum", "dump": '"mining.notify"'}
        pool = Pool(difficulty=EASY)
        pool.handlers["mining.configure"] = lambda client, request: (
            client.notify("mining.gossip") or pool.configure(client, request)
        )
        for words, expected in (
            ((), {"usual"}),
            (("-q",), set()),
            (("-D",), {"usual", "debug"}),
            (("-qP",), {"dump"}),
        ):
            log = self.mined(pool, *words)
            assert {name for name, mark in marks.items() if mark in log} == expected
            assert "(yes!)" in log

    def test_max_log_rate_spaces_the_rate_lines(self):
        pool = Pool(difficulty=HARD)
        with (
            Miner(*pool_flags(pool, "--max-log-rate", 3600)) as sparing,
            Miner(*pool_flags(pool, "--max-log-rate", 1)) as talkative,
        ):
            sparing.wait_for("Total:")
            talkative.wait_for("Total:", talkative.log.count("Total:") + 5)  # past the default
        assert sparing.log.count("Total:") == 1
        self.assert_lines(sparing.log, f"Total: {RATE}", rf"CPU.*, {RATE}")

    def test_a_pools_text_reaches_no_terminal_as_an_escape_or_a_line(self):
        pool = Pool(difficulty=EASY, refusal=in_turn("\x1b]0;a\x07\u009b2J\r\nforged %s%n", None))
        log = self.mined(pool, "-P", env={"LC_ALL": "C.UTF-8"})
        assert "reject reason: ?]0;a???2J??forged %s%n\n" in log
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", log)
