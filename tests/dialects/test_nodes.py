"""Solo mining by eth_getWork and by Ravencoin's getblocktemplate."""

import itertools
import time
import unittest

from e2e.rig import wait_until
from e2e.stand_in import HangUpError, HttpError, RpcError, StandInNode

from .chains import EPOCH_HEIGHTS, NO_HASH, SEEDS, Job, Share, easy, mine
from .nodes import EthereumNode, FiroNode, RavencoinNode

MODES = [(EthereumNode, "ethash"), (RavencoinNode, "kawpow")]
RPC_VERSIONS = {"ethash": "2.0", "kawpow": None}


class Solo(unittest.TestCase):
    def mine_until(self, verdicts, node, algo, *more):
        with mine(algo, node.url, "--shares-limit", verdicts, *more) as miner:
            self.assertEqual(miner.status(), 0, miner.log)
        return miner.log

    def test_blocks_across_an_epoch_change(self):
        for kind, algo in MODES:
            first = EPOCH_HEIGHTS[algo] - 2
            with self.subTest(algo), kind(algo, first, easy(algo)) as node:
                log = self.mine_until(4, node, algo)
                heights = [block.job.height for block in node.blocks]
                self.assertEqual(heights, list(range(first, first + 4)))
                self.assertIn("(yay!!!) solved: 4", log)

    def test_difficulty_is_in_the_nodes_unit(self):
        # Ethereum's nodes count hashes. Ravencoin's count as in the Bitcoin wiki's example.
        for kind, algo, target, difficulty in [
            (EthereumNode, "ethash", 2**256 // 17171480576, "17171480576.000"),
            (RavencoinNode, "kawpow", 0x0404CB << 192, "16307.421"),
        ]:
            with kind(algo, 1, target) as node, mine(algo, node.url) as miner:
                miner.wait_for(f"{algo} block 1, diff")
            self.assertIn(f"diff {difficulty}\n", miner.log)

    def test_an_ethereum_node_that_gives_no_height(self):
        with EthereumNode("etchash", 11_730_000, easy("etchash")) as node:
            node.gives_height = False
            self.assertIn("solved: 2", self.mine_until(2, node, "etchash"))

    def test_rigs_on_one_node_start_far_apart(self):
        for kind, algo in MODES:
            with self.subTest(algo), kind(algo, 1, easy(algo)) as node:
                for _ in range(2):
                    self.mine_until(1, node, algo)
                first, second = (int(block.nonce, 16) for block in node.blocks)
                self.assertGreater(abs(first - second), 2**32)

    def test_a_new_header_is_seen_within_a_second_or_so(self):
        for kind, algo in MODES:
            with self.subTest(algo), kind(algo, 1, NO_HASH) as node, mine(algo, node.url) as miner:
                miner.wait_for("block 1,")
                began, polls = time.monotonic(), len(node.calls)
                wait_until(lambda polls=polls: len(node.calls) >= polls + 3)
                self.assertTrue(0.5 < time.monotonic() - began < 6)
                node.job = Job(algo, 1, easy(algo))
                miner.wait_for("solved: 1")

    def test_a_block_is_retried_until_the_node_answers(self):
        for kind, algo in MODES:
            with self.subTest(algo), kind(algo, 1, easy(algo)) as node:
                node.troubles = [HangUpError(), HangUpError()]
                self.assertIn("solved: 1", self.mine_until(1, node, algo))
                sent = node.params_of(kind.SUBMIT)
                self.assertEqual(sent, sent[:1] * 3)

    def test_a_refusal_is_a_verdict_and_its_nonce_is_not_tried_again(self):
        refusals = [False, "duplicate", "inconclusive", RpcError(-32602, "Not so")]
        for kind, algo in MODES:
            with self.subTest(algo), kind(algo, 1, easy(algo)) as node:
                node.troubles = list(refusals)
                log = self.mine_until(5, node, algo)
                self.assertIn("1 accepted, 4 rejected", log)
                for reason in ("duplicate", "inconclusive", "Not so"):
                    self.assertIn(f"reject reason: {reason}", log)
                self.assertEqual(len(set(map(tuple, node.params_of(kind.SUBMIT)))), 5)

    def test_a_block_whose_answer_was_lost_is_looked_up_in_the_chain(self):
        for (kind, algo), is_ours in itertools.product(MODES, (True, False)):
            with self.subTest(algo, is_ours=is_ours), kind(algo, 1, easy(algo)) as node:

                def submit_and_hang_up(*params, node=node, is_ours=is_ours):
                    node.methods[node.SUBMIT] = node.submit
                    node.submit(*params)
                    node.job.target = NO_HASH
                    if not is_ours:
                        node.blocks[0] = Share(node.blocks[0].job, "ab" * 8, "cd" * 32)
                    raise HangUpError

                node.methods[node.SUBMIT] = submit_and_hang_up
                self.assertIn(f"accepted: {is_ours:d}/1", self.mine_until(1, node, algo))

    def test_firo_pays_the_address_and_its_verdict_is_told_by_the_next_template(self):
        with FiroNode("firopow", 1298, easy("firopow")) as node:
            node.troubles = ["duplicate"]
            log = self.mine_until(4, node, "firopow", "--coinbase-addr", "aMine")
        self.assertEqual([node.payees[block.job.header] for block in node.blocks], ["aMine"] * 3)
        self.assertRegex(log, r"(?s)go to aMine.*accepted: 0/1.*accepted: 3/4")

    def test_firo_is_refused_without_an_address_of_its_chain(self):
        for more, advice in [
            ((), "firopow needs --coinbase-addr"),
            (("--check-pool",), "firopow needs --coinbase-addr"),
            (("--coinbase-addr", "Lx"), "no address of its chain"),
        ]:
            with (
                self.subTest(more),
                FiroNode("firopow", 1, NO_HASH) as node,
                mine("firopow", node.url, *more) as miner,
            ):
                self.assertEqual(miner.status(), 1)
                self.assertIn(advice, miner.log)

    def test_another_chains_epoch_shows_a_wrong_algorithm(self):
        with (
            FiroNode("firopow", 7500, NO_HASH) as node,
            mine("kawpow", node.url, "-r", -1) as miner,
        ):
            self.assertEqual(miner.status(), 2)
        self.assertIn("epoch at height 7500 is 5, and that of kawpow is 1; check -a", miner.log)

    def test_the_log_says_who_is_paid(self):
        for (kind, algo), payee in zip(MODES, ("etherbase", "-miningaddress"), strict=True):
            with kind(algo, 1, easy(algo)) as node:
                self.assertRegex(self.mine_until(1, node, algo), f"Rewards from .* go to .*{payee}")

    def test_http_403_names_the_nodes_own_setting(self):
        def forbid(*_):
            raise HttpError(403, b"invalid host specified")

        for (kind, algo), setting in zip(MODES, ("--http.vhosts", "rpcallowip"), strict=True):
            with kind(algo, 1, NO_HASH) as node:
                node.methods = dict.fromkeys(node.methods, forbid)
                with mine(algo, node.url) as miner:
                    self.assertEqual(miner.status(), 2)
            self.assertIn(f"(HTTP 403); check its {setting}", miner.log)

    def test_a_pools_http_port_gets_every_share_and_none_is_called_a_block(self):
        shares = []
        job = Job("ethash", 1, easy("ethash") * 8)
        pool = StandInNode(
            version="2.0",
            eth_getWork=lambda: job.eth_work(False),
            eth_submitWork=lambda *share: shares.append(share) or True,
            eth_getBlockByNumber=lambda *_: {"number": "0x1", "difficulty": hex(2**50)},
        )
        with pool, mine("ethash", f"{pool.url}/0xWALLET/rig", "--shares-limit", 30) as miner:
            self.assertEqual(miner.status(), 0)
        self.assertEqual((pool.paths, len(set(shares))), ({"/0xWALLET/rig"}, len(shares)))
        self.assertIn("30 accepted, 0 rejected, 0 stale", miner.log)
        self.assertNotIn("yay", miner.log)

    def test_a_node_with_no_work_yet_is_waited_for(self):
        def not_yet():
            node.methods[node.WORK] = node.work
            raise RpcError(-32000, "no mining work available yet")

        with EthereumNode("ethash", 1, easy("ethash")) as node:
            node.methods[node.WORK] = not_yet
            self.assertIn("Waiting for the node: no mining", self.mine_until(1, node, "ethash"))

    def test_work_that_cannot_be_mined_is_explained(self):
        header = target = "0f" * 32
        good = {"height": 1, "target": target, "pprpcheader": header}
        cases = [
            ("kawpow", {"height": 1, "target": target}, "start the node with -miningaddress"),
            ("kawpow", {**good, "height": 2**40}, "is absurd"),
            ("kawpow", {**good, "height": None}, "height is missing"),
            ("kawpow", {**good, "target": "zz"}, "target is missing"),
            ("kawpow", {**good, "pprpcheader": 7}, "header hash is missing"),
            ("ethash", None, "header hash is missing"),
            ("ethash", [header, header, target], "no epoch of ethash"),
            ("ethash", [header, SEEDS[0], target, hex(45000)], "seed is not that of ethash"),
        ]
        for algo, work, reason in cases:
            methods = dict.fromkeys(("getblocktemplate", "eth_getWork"), lambda work=work: work)
            with (
                self.subTest(reason),
                StandInNode(version=RPC_VERSIONS[algo], **methods) as node,
                mine(algo, node.url) as miner,
            ):
                self.assertEqual(miner.status(), 2)
                self.assertIn(reason, miner.log)

    def test_mistakes_end_the_run_with_advice(self):
        for algo, more, advice in [
            ("ethash", (), "no eth_getWork"),
            ("kawpow", (), "no getblocktemplate"),
            ("kawpow", ("--coinbase-addr", "A"), "set the address on the node"),
        ]:
            with (
                self.subTest(advice),
                StandInNode(version=RPC_VERSIONS[algo]) as node,
                mine(algo, node.url, *more) as miner,
            ):
                self.assertEqual(miner.status(), 1)
                self.assertIn(advice, miner.log)
