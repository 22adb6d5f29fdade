"""A found block is never lost."""

import itertools
import json
import random
import re
import signal
import time

import pytest
from support.miner import Miner, mining, run, wait_until
from support.node import (
    NEVER,
    HangUpError,
    HttpError,
    RpcError,
    bitcoin_node,
    in_turn,
    solo_flags,
    template,
)
from support.pool import Pool, sha256d

KILLS = 200


def blocks_sent_to(node):
    return [block for [block] in node.params_of("submitblock")]


class TestFoundBlocks:
    @pytest.fixture(autouse=True)
    def set_up(self, tmp_path):
        self.state, self.env = tmp_path, {"XDG_STATE_HOME": tmp_path}

    def saved(self):
        paths = self.state.glob("nadir/blocks-1/*.json")
        return [json.loads(path.read_text())["params"][0] for path in paths]

    def miner(self, *words):
        return Miner(*words, "-b", 0, env=self.env)

    def leave_a_block(self, node, ending=signal.SIGKILL):
        node.methods["submitblock"] = node.hang
        miner = self.miner(*solo_flags(node))
        [block] = wait_until(lambda: blocks_sent_to(node)[:1])
        miner.process.send_signal(ending)
        miner.status()
        node.calls.clear()
        node.methods.update(submitblock=lambda _: None, getblocktemplate=self.barren)
        return block

    def barren(self, _):
        return template(1001, target=NEVER)

    def test_it_is_on_the_disk_before_it_is_sent_and_until_its_verdict(self):
        on_disk = []
        node = bitcoin_node(submitblock=lambda block: on_disk.append(block in self.saved()))
        done = run(*solo_flags(node), "-p", "hunter2", "--shares-limit", 3, env=self.env)
        assert (done.returncode, on_disk, self.saved()) == (0, [True] * 3, [])

    @pytest.mark.parametrize(
        "answer",
        [
            RpcError(-32603, "Internal error"),
            RpcError(-25, "disk space is low"),
            RpcError(-1, "std::bad_alloc"),
            HttpError(503, b"Work queue depth exceeded"),
            HttpError(502, b'{"error": {"code": -32602, "message": "no upstream"}}'),
            HttpError(500, b'{"result": null, "error": null}'),
            HttpError(401, b""),
            HttpError(200, b""),
        ],
    )
    def test_only_a_verdict_ends_it(self, answer):
        node = bitcoin_node(submitblock=in_turn(answer, None))
        done = run(*solo_flags(node), "-r", 0, "--shares-limit", 1, env=self.env)
        first, second = blocks_sent_to(node)
        assert (first, done.stdout.count("accepted: 1/1")) == (second, 1)

    def test_a_call_that_hangs_is_repeated_and_the_rig_mines_on(self):
        heights = itertools.count(1000)
        node = bitcoin_node(lambda _: template(next(heights)))

        def hang_on_the_first(block):
            return node.hang() if blocks_sent_to(node) == [block] else None

        node.methods["submitblock"] = hang_on_the_first
        miner = self.miner(*solo_flags(node))
        sent = wait_until(lambda: blocks_sent_to(node))
        began = time.monotonic()
        wait_until(lambda: blocks_sent_to(node).count(sent[0]) == 2)
        assert time.monotonic() - began < 60
        assert blocks_sent_to(node)[1] != sent[0]
        miner.wait_for("not delivered")

    def test_a_slow_verdict_on_the_first_copy_is_still_heard(self):
        def check_slowly(_):
            if len(blocks_sent_to(node)) > 1:
                return "duplicate-inconclusive"
            wait_until(lambda: len(blocks_sent_to(node)) > 1)
            time.sleep(0.3)
            return None

        node = bitcoin_node(submitblock=check_slowly)
        assert "accepted: 1/1" in run(*solo_flags(node), "--shares-limit", 1).stdout

    def test_a_pool_is_mined_on_while_the_node_hangs(self):
        def hang_from_now_on(_):
            node.methods = dict.fromkeys(node.methods, node.hang)
            node.hang()

        node, pool = bitcoin_node(submitblock=hang_from_now_on), Pool()
        mining(*solo_flags(node), pool).mines_on(pool)
        assert len(blocks_sent_to(node)) > 1

    @pytest.mark.parametrize("height, is_taken", [(1000, True), (77, False)])
    def test_another_node_of_the_chain_takes_it_and_one_of_another_chain_is_not_asked(
        self, height, is_taken
    ):
        def die(_):
            dying.methods = dict.fromkeys(dying.methods, in_turn(HangUpError()))
            raise HangUpError

        dying = bitcoin_node(submitblock=die)
        spare = bitcoin_node(in_turn(template(height, target=NEVER)))
        miner = self.miner(*solo_flags(dying), spare)
        miner.wait_for(f"Rewards from {spare.url}" if not is_taken else "accepted: 1/1")
        assert blocks_sent_to(spare) == blocks_sent_to(dying)[:is_taken]
        assert len(self.saved()) == (not is_taken)

    def test_a_spares_refusal_does_not_end_it(self):
        def answer(_):
            if not blocks_sent_to(spare):
                raise HttpError(503, b"")
            time.sleep(0.2)

        node = bitcoin_node(submitblock=answer)
        spare = bitcoin_node(in_turn(template(target=NEVER)), lambda _: "bad-cb-payee")
        miner = self.miner(*solo_flags(node), spare)
        miner.wait_for("accepted: 1/1")
        assert "still waits for its own node" in miner.log

    def test_with_a_dead_spare_the_rig_mines_on_the_node(self):
        node = bitcoin_node(submitblock=in_turn(RpcError(-32603, "busy")))
        rig = mining(*solo_flags(node), Pool(up=False))
        rig.until(lambda: len(set(blocks_sent_to(node))) > 1)

    @pytest.mark.parametrize(
        "word, tip, verdict",
        [
            ("prev-blk-not-found", 997, "accepted: 1/1"),
            ("duplicate-inconclusive", 999, "accepted: 1/1"),
            ("prev-blk-not-found", 1000, "accepted: 0/1"),
        ],
    )
    def test_a_node_that_is_behind_its_chain_has_given_no_verdict(self, word, tip, verdict):
        node = bitcoin_node(submitblock=in_turn(word, None), getblockcount=in_turn(tip))
        assert verdict in run(*solo_flags(node), "--shares-limit", 1).stdout

    @pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
    def test_the_next_start_sends_it_however_the_run_ended(self, ending):
        node = bitcoin_node()
        block = self.leave_a_block(node, ending)
        with self.miner(*solo_flags(node)) as miner:
            miner.wait_for("has accepted the block of height 1000")
        assert (blocks_sent_to(node), self.saved()) == ([block], [])

    def test_it_is_sent_though_its_node_is_now_a_spare_without_a_scheme(self):
        node, pool = bitcoin_node(), Pool()
        block = self.leave_a_block(node)
        rig = mining(pool, "-o", node.url.partition("//")[2], "-p", "rpc", env=self.env)
        rig.wait_for("has accepted the block")
        assert (blocks_sent_to(node), node.logins - {":"}) == ([block], {"me:rpc"})

    def test_without_its_node_it_is_kept_and_named(self):
        block = self.leave_a_block(bitcoin_node())
        (self.state / "nadir/blocks-1/cut.json").write_text('{"node": ')
        other = bitcoin_node(self.barren)
        miner = self.miner(*solo_flags(other))
        miner.wait_for("sha256d block 1001")
        assert re.search("no verdict on the block of height 1000, which waits for it in", miner.log)
        assert "cut.json is not a saved block" in miner.log
        (self.state / "nadir/blocks-1/cut.json").unlink()
        assert (blocks_sent_to(other), self.saved()) == ([], [block])

    def test_where_it_cannot_be_written_it_goes_to_the_log_whole_and_is_sent(self):
        (self.state / "nadir").write_text("a file in the folder's place")
        node = bitcoin_node(in_turn(template(transactions=2000)))
        done = run(*solo_flags(node), "-q", "--shares-limit", 1, env=self.env)
        assert "accepted: 1/1" in done.stdout
        logged = json.loads(re.search(r"\] (\{.*)", done.stdout)[1])
        assert (logged["method"], logged["params"]) == ("submitblock", blocks_sent_to(node))

    def test_sigkill_at_random_moments_loses_no_block_that_was_logged_or_sent(self):
        heights, taken, logged, sent = itertools.count(1), set(), set(), set()
        node = bitcoin_node(lambda _: template(next(heights), transactions=300))
        withholding = [RpcError(-32603, "busy"), HangUpError(), HttpError(503, b"")]

        def withhold(block):
            sent.add(block)
            raise random.choice(withholding)

        def deliver_all():
            node.methods.update(submitblock=lambda block: taken.add(block))
            with self.miner(*solo_flags(node), "--max-diff", 1e-9) as miner:
                miner.until(lambda: "Pausing" in miner.log and not self.saved())

        for kill in range(KILLS):
            node.methods.update(submitblock=withhold)
            with self.miner(*solo_flags(node), "--cpu-variant", "scalar") as miner:
                # Workers are fed from the supervisor's first tick, after 50 ms.
                miner.wait_for("sha256d block")
                time.sleep(random.uniform(0.02, 0.12))
                miner.process.kill()
            logged.update(re.findall(r"saved it as \S+-(\w{64})\.json", miner.log))
            node.calls.clear()
            if kill % 20 == 19:
                deliver_all()
        assert min(len(logged), len(sent)) > KILLS // 20
        assert sent - taken == set()
        hashes = {sha256d(bytes.fromhex(block[:160]))[::-1].hex() for block in taken}
        assert logged - hashes == set()
