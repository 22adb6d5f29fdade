"""A found block is never lost."""

import itertools
import json
import random
import re
import signal
import tempfile
import time
from pathlib import Path

from e2e.rig import Miner, run, wait_until
from e2e.stand_in import HangUpError, HttpError, RpcError
from e2e.test_solo import NEVER, flags, in_turn, node_with, sha256d, template
from pools.rig import PoolTest

KILLS = 200


def blocks_sent_to(node):
    return [block for [block] in node.params_of("submitblock")]


class FoundBlocks(PoolTest):
    def setUp(self):
        super().setUp()
        self.state = Path(self.keep(tempfile.TemporaryDirectory()))
        self.env = {"XDG_STATE_HOME": self.state}

    def saved(self):
        paths = self.state.glob("nadir/blocks-1/*.json")
        return [json.loads(path.read_text())["params"][0] for path in paths]

    def node(self, *methods, **more):
        return self.keep(node_with(*methods, **more))

    def miner(self, *words):
        return self.keep(Miner(*words, "-b", 0, env=self.env))

    def leave_a_block(self, node, ending=signal.SIGKILL):
        node.methods["submitblock"] = node.hang
        miner = self.miner(*flags(node))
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
        node = self.node(submitblock=lambda block: on_disk.append(block in self.saved()))
        done = run(*flags(node), "-p", "hunter2", "--shares-limit", 3, env=self.env)
        self.assertEqual((done.returncode, on_disk, self.saved()), (0, [True] * 3, []))

    def test_only_a_verdict_ends_it(self):
        for answer in (
            RpcError(-32603, "Internal error"),
            RpcError(-25, "disk space is low"),
            RpcError(-1, "std::bad_alloc"),
            HttpError(503, b"Work queue depth exceeded"),
            HttpError(502, b'{"error": {"code": -32602, "message": "no upstream"}}'),
            HttpError(500, b'{"result": null, "error": null}'),
            HttpError(401, b""),
            HttpError(200, b""),
        ):
            with self.case(answer):
                node = self.node(submitblock=in_turn(answer, None))
                done = run(*flags(node), "-r", 0, "--shares-limit", 1, env=self.env)
                first, second = blocks_sent_to(node)
                self.assertEqual((first, done.stdout.count("accepted: 1/1")), (second, 1))

    def test_a_call_that_hangs_is_repeated_and_the_rig_mines_on(self):
        heights = itertools.count(1000)
        node = self.node(lambda _: template(next(heights)))

        def hang_on_the_first(block):
            return node.hang() if blocks_sent_to(node) == [block] else None

        node.methods["submitblock"] = hang_on_the_first
        miner = self.miner(*flags(node))
        sent = wait_until(lambda: blocks_sent_to(node))
        began = time.monotonic()
        wait_until(lambda: blocks_sent_to(node).count(sent[0]) == 2)
        self.assertLess(time.monotonic() - began, 60)
        self.assertNotEqual(blocks_sent_to(node)[1], sent[0])
        miner.wait_for("not delivered")

    def test_a_slow_verdict_on_the_first_copy_is_still_heard(self):
        def check_slowly(_):
            if len(blocks_sent_to(node)) > 1:
                return "duplicate-inconclusive"
            wait_until(lambda: len(blocks_sent_to(node)) > 1)
            time.sleep(0.3)
            return None

        node = self.node(submitblock=check_slowly)
        self.assertIn("accepted: 1/1", run(*flags(node), "--shares-limit", 1).stdout)

    def test_a_pool_is_mined_on_while_the_node_hangs(self):
        def hang_from_now_on(_):
            node.methods = dict.fromkeys(node.methods, node.hang)
            node.hang()

        node, pool = self.node(submitblock=hang_from_now_on), self.pool()
        self.rig(*flags(node), pool).mines_on(pool)
        self.assertGreater(len(blocks_sent_to(node)), 1)

    def test_another_node_of_the_chain_takes_it_and_one_of_another_chain_is_not_asked(self):
        def die(_):
            dying.methods = dict.fromkeys(dying.methods, in_turn(HangUpError()))
            raise HangUpError

        for height, is_taken in ((1000, True), (77, False)):
            with self.case(height):
                dying = self.node(submitblock=die)
                spare = self.node(in_turn(template(height, target=NEVER)))
                miner = self.miner(*flags(dying), "-o", spare.url)
                miner.wait_for(f"Rewards from {spare.url}" if not is_taken else "accepted: 1/1")
                self.assertEqual(blocks_sent_to(spare), blocks_sent_to(dying)[:is_taken])
                self.assertEqual(len(self.saved()), not is_taken)

    def test_a_spares_refusal_does_not_end_it(self):
        def answer(_):
            if not blocks_sent_to(spare):
                raise HttpError(503, b"")
            time.sleep(0.2)

        node = self.node(submitblock=answer)
        spare = self.node(in_turn(template(target=NEVER)), lambda _: "bad-cb-payee")
        miner = self.miner(*flags(node), "-o", spare.url)
        miner.wait_for("accepted: 1/1")
        self.assertIn("still waits for its own node", miner.log)

    def test_with_a_dead_spare_the_rig_mines_on_the_node(self):
        node = self.node(submitblock=in_turn(RpcError(-32603, "busy")))
        rig = self.rig(*flags(node), self.pool(up=False))
        rig.until(lambda: len(set(blocks_sent_to(node))) > 1)

    def test_a_node_that_is_behind_its_chain_has_given_no_verdict(self):
        for word, tip, verdict in [
            ("prev-blk-not-found", 997, "accepted: 1/1"),
            ("duplicate-inconclusive", 999, "accepted: 1/1"),
            ("prev-blk-not-found", 1000, "accepted: 0/1"),
        ]:
            with self.case((word, tip)):
                node = self.node(submitblock=in_turn(word, None), getblockcount=in_turn(tip))
                self.assertIn(verdict, run(*flags(node), "--shares-limit", 1).stdout)

    def test_the_next_start_sends_it_however_the_run_ended(self):
        for ending in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT):
            with self.case(ending):
                node = self.node()
                block = self.leave_a_block(node, ending)
                self.miner(*flags(node)).wait_for("has accepted the block of height 1000")
                self.assertEqual((blocks_sent_to(node), self.saved()), ([block], []))

    def test_it_is_sent_though_its_node_is_now_a_spare_without_a_scheme(self):
        node, pool = self.node(), self.pool()
        block = self.leave_a_block(node)
        rig = self.rig(pool, "-o", node.url.partition("//")[2], "-p", "rpc", env=self.env)
        rig.wait_for("has accepted the block")
        self.assertEqual((blocks_sent_to(node), node.logins - {":"}), ([block], {"me:rpc"}))

    def test_without_its_node_it_is_kept_and_named(self):
        block = self.leave_a_block(self.node())
        (self.state / "nadir/blocks-1/cut.json").write_text('{"node": ')
        other = self.node(self.barren)
        miner = self.miner(*flags(other))
        miner.wait_for("sha256d block 1001")
        self.assertRegex(miner.log, "no verdict on the block of height 1000, which waits for it in")
        self.assertIn("cut.json is not a saved block", miner.log)
        (self.state / "nadir/blocks-1/cut.json").unlink()
        self.assertEqual((blocks_sent_to(other), self.saved()), ([], [block]))

    def test_where_it_cannot_be_written_it_goes_to_the_log_whole_and_is_sent(self):
        (self.state / "nadir").write_text("a file in the folder's place")
        node = self.node(in_turn(template(transactions=2000)))
        done = run(*flags(node), "-q", "--shares-limit", 1, env=self.env)
        self.assertIn("accepted: 1/1", done.stdout)
        logged = json.loads(re.search(r"\] (\{.*)", done.stdout)[1])
        self.assertEqual(
            (logged["method"], logged["params"]), ("submitblock", blocks_sent_to(node))
        )

    def test_sigkill_at_random_moments_loses_no_block_that_was_logged_or_sent(self):
        heights, taken, logged, sent = itertools.count(1), set(), set(), set()
        node = self.node(lambda _: template(next(heights), transactions=300))
        node.request_queue_size = 1024
        node.server_activate()
        withholding = [RpcError(-32603, "busy"), HangUpError(), HttpError(503, b"")]

        def withhold(block):
            sent.add(block)
            raise random.choice(withholding)

        def deliver_all():
            node.methods.update(submitblock=lambda block: taken.add(block))
            with Miner(*flags(node), "--max-diff", 1e-9, "-b", 0, env=self.env) as miner:
                wait_until(lambda: "Pausing" in miner.log and not self.saved(), lambda: miner.log)

        for kill in range(KILLS):
            node.methods.update(submitblock=withhold)
            with Miner(*flags(node), "--cpu-variant", "scalar", "-b", 0, env=self.env) as miner:
                # Workers are fed from the supervisor's first tick, after 50 ms.
                miner.wait_for("sha256d block")
                time.sleep(random.uniform(0.02, 0.12))
            logged.update(re.findall(r"saved it as \S+-(\w{64})\.json", miner.log))
            node.calls.clear()
            if kill % 20 == 19:
                deliver_all()
        self.assertGreater(min(len(logged), len(sent)), KILLS // 20)
        self.assertEqual(sent - taken, set())
        hashes = {sha256d(bytes.fromhex(block[:160]))[::-1].hex() for block in taken}
        self.assertEqual(logged - hashes, set())
