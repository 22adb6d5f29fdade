"""Solo mining against stand-in nodes, for what a real one will not do on request."""

import hashlib
import queue
import tempfile
import unittest
from pathlib import Path

from .rig import GENESIS, ON_CPU, Miner, run, wait_until
from .stand_in import HangUpError, RpcError, StandInNode

SCRIPT = "76a914" + "11" * 20 + "88ac"
EASY, NEVER = "000fffff" + "0" * 56, "0" * 63 + "1"


def sha256d(data):
    return hashlib.sha256(hashlib.sha256(data).digest()).digest()


def merkle_root(leaves):
    while len(leaves) > 1:
        leaves = leaves + leaves[-1:] * (len(leaves) % 2)
        leaves = [
            sha256d(left + right) for left, right in zip(leaves[::2], leaves[1::2], strict=True)
        ]
    return leaves[0]


def swap_words(data):
    return b"".join(data[at : at + 4][::-1] for at in range(0, len(data), 4))


def template(height=1000, transactions=0, **changes):
    """As nodes made them before segwit."""
    bodies = [index.to_bytes(4, "big") * 15 for index in range(transactions)]
    return {
        "version": 2,
        "previousblockhash": f"{height:064x}",
        "bits": "1f0fffff",
        "target": EASY,
        "curtime": 1700000000,
        "height": height,
        "coinbasevalue": 5000000000,
        "transactions": [
            {"data": body.hex(), "hash": sha256d(body)[::-1].hex()} for body in bodies
        ],
        **changes,
    }


def node_with(getblocktemplate=lambda _: template(), submitblock=lambda _: None, **more):
    return StandInNode(
        validateaddress=lambda _: {"isvalid": True, "scriptPubKey": SCRIPT},
        getblocktemplate=getblocktemplate,
        submitblock=submitblock,
        **more,
    )


def flags(node):
    return ("-a", "sha256d", "-o", node.url, "--coinbase-addr", "A", "-R", 1, *ON_CPU)


def in_turn(*steps):
    """A method that gives or raises each step, and then the last one for good."""
    left = list(steps)

    def method(*_):
        step = left.pop(0) if len(left) > 1 else left[0]
        if isinstance(step, Exception):
            raise step
        return step

    return method


class Templates(unittest.TestCase):
    def test_blocks_of_every_shape(self):
        cases = [
            (16, "60", 0, "01"),
            (17, "0111", 1, "02"),
            (127, "017f", 2, "03"),
            (128, "028000", 4, "05"),
            (32767, "02ff7f", 5, "06"),
            (32768, "03008000", 251, "fc"),
            (8388608, "0400008000", 252, "fdfd00"),
        ]
        templates = [template(height, count) for height, _, count, _ in cases]
        with node_with(in_turn(*templates)) as node:
            self.assertEqual(run(*flags(node), "--shares-limit", len(cases)).returncode, 0)
        blocks = [bytes.fromhex(params[0]) for params in node.params_of("submitblock")]
        self.assertEqual(len(blocks), len(cases))
        for block, given, (_, push, _, size) in zip(blocks, templates, cases, strict=True):
            bodies = [bytes.fromhex(tx["data"]) for tx in given["transactions"]]
            self.assertTrue(block[80:].hex().startswith(size) and block.endswith(b"".join(bodies)))
            coinbase = block[80 + len(size) // 2 : len(block) - sum(map(len, bodies))]
            self.assertTrue(coinbase[42:].hex().startswith(push))
            self.assertTrue(coinbase.hex().endswith(f"0100f2052a0100000019{SCRIPT}00000000"))
            self.assertEqual(block[4:36][::-1].hex(), given["previousblockhash"])
            self.assertEqual(block[36:68], merkle_root([sha256d(tx) for tx in (coinbase, *bodies)]))
            self.assertLessEqual(sha256d(block[:80])[::-1].hex(), EASY)

    def test_a_found_block_is_retried_past_the_retry_limit(self):
        answers = in_turn(HangUpError(), RpcError(-28, "Loading"), HangUpError(), "duplicate")
        with node_with(submitblock=answers) as node:
            done = run(*flags(node), "-r", 0, "--shares-limit", 1)
        self.assertIn("accepted: 1/1", done.stdout)
        sent = node.params_of("submitblock")
        self.assertGreaterEqual(len(sent), 4)
        self.assertEqual(sent, sent[:1] * len(sent))

    def test_rejections_are_shown_as_text(self):
        answers = in_turn("high-hash", RpcError(-22, "bad %s\x1b[2J"), "inconclusive")
        with node_with(submitblock=answers) as node:
            done = run(*flags(node), "--shares-limit", 3)
        self.assertIn("accepted: 0/3", done.stdout)
        for reason in ("high-hash", "bad %s?[2J (error -22)", "inconclusive"):
            self.assertIn(f"reject reason: {reason}", done.stdout)

    def test_a_long_poll_brings_the_next_block(self):
        news = queue.Queue()

        def answer(request):
            if request.get("longpollid") == "first":
                return news.get()
            return template(target=NEVER, longpollid="first")

        with (
            node_with(answer) as node,
            Miner(*flags(node), "-s", 9999, "--shares-limit", 1) as miner,
        ):
            wait_until(lambda: len(node.params_of("getblocktemplate")) == 2)
            news.put(template(1001))
            self.assertEqual(miner.status(), 0)
        self.assertIn("sha256d block 1001", miner.log)
        self.assertEqual(node.params_of("getblocktemplate")[0][0]["rules"], ["mweb", "segwit"])

    def test_without_long_polling_work_is_refreshed(self):
        with node_with(in_turn(template(target=NEVER, longpollid="x"), template(1001))) as node:
            done = run(*flags(node), "--no-longpoll", "-s", 1, "--shares-limit", 1)
        self.assertIn("accepted: 1/1", done.stdout)
        self.assertFalse(
            any("longpollid" in params[0] for params in node.params_of("getblocktemplate"))
        )

    def test_unusable_templates_are_explained_and_not_mined(self):
        for given, cause in (
            (template(bits="zz"), "'bits'"),
            (template(coinbasevalue=-1), "'coinbasevalue'"),
            (template(previousblockhash="00"), "'previousblockhash'"),
            (
                {**template(), "transactions": [{"txid": "00" * 32, "data": "abc"}]},
                "'transactions'",
            ),
            (template(rules=["csv", "!signet"]), "rule 'signet'"),
            (template(masternode=[{"script": "5", "amount": 5}]), "'masternode'"),
            (None, "'version'"),
            (RpcError(-8, "needs the moon"), "needs the moon"),
        ):
            with self.subTest(cause), node_with(in_turn(given)) as node:
                done = run(*flags(node), "-r", 0)
                self.assertEqual((done.returncode, node.params_of("submitblock")), (2, []))
                self.assertIn(cause, done.stdout)

    def test_a_new_cookie_is_picked_up_however_it_was_saved(self):
        with tempfile.NamedTemporaryFile() as cookie, node_with(login="__cookie__:new") as node:
            Path(cookie.name).write_text("__cookie__:old")
            with Miner(*flags(node), "--cookie-file", cookie.name, "--shares-limit", 1) as miner:
                miner.wait_for("refused the login")
                Path(cookie.name).write_bytes(b"\xef\xbb\xbf__cookie__:new\r\n")
                miner.wait_for("accepted: 1/1")


class Getwork(unittest.TestCase):
    PADDING = "00000080" + "00" * 40 + "80020000"

    def getwork(self, data=None):
        if data is None:
            header = bytes([len(self.solved)]) + bytes.fromhex(GENESIS)[1:]
            self.issued = swap_words(header).hex() + self.PADDING
            return {"data": self.issued, "target": bytes.fromhex(EASY)[::-1].hex()}
        untouched = data[:152] + data[160:] == self.issued[:152] + self.issued[160:]
        solves = sha256d(swap_words(bytes.fromhex(data)[:80]))[::-1].hex() <= EASY
        self.solved.append(untouched and solves)
        return len(self.solved) != 2

    def test_it_is_used_without_an_address_and_the_log_says_who_is_paid(self):
        for words in (("--no-gbt",), ()):
            self.solved = []
            with self.subTest(words), StandInNode("me:x", getwork=self.getwork) as node:
                login = ("-o", node.url, "-u", "me", "-p", "x")
                done = run("-a", "sha256d", *login, *words, *ON_CPU, "--shares-limit", 3)
                self.assertEqual(self.solved, [True] * 3)
                self.assertIn("accepted: 2/3", done.stdout)
                self.assertEqual(done.stdout.count("go to the node's own wallet"), 1)

    def test_with_an_address_the_nodes_own_wallet_is_never_paid(self):
        """GOSTcoin's node has both calls, but gives no script for an address."""
        gostcoin = {
            "validateaddress": lambda _: {"isvalid": True},
            "getblocktemplate": lambda _: template(),
        }
        for methods in ({}, gostcoin):
            self.solved = []
            with self.subTest(list(methods)), StandInNode(getwork=self.getwork, **methods) as node:
                done = run(*flags(node), "--shares-limit", 1)
                self.assertEqual((done.returncode, node.params_of("getwork")), (1, []))
                self.assertRegex(done.stdout, "[Ll]eave .* out.*getwork.* the node's own wallet")

    def test_it_never_takes_over_from_templates_that_were_mined(self):
        self.solved = []
        templates = in_turn(template(1), RpcError(-32601, "Method not found"), template(2))
        with node_with(templates, getwork=self.getwork) as node:
            done = run(*flags(node), "--shares-limit", 2)
        self.assertEqual((len(node.params_of("submitblock")), node.params_of("getwork")), (2, []))
        self.assertIn("No work from the node: Method not found", done.stdout)

    def test_feathercoins_data_is_not_swapped(self):
        solved = []

        def getwork(data=None):
            if data is None:
                return {"data": GENESIS + self.PADDING, "target": "ff" * 31 + "00"}
            solved.append((data[:152], run("-a", "neoscrypt", "--hash", data[:160]).stdout[:2]))
            return True

        with StandInNode(getwork=getwork) as node:
            run("-a", "neoscrypt", "-o", node.url, "-u", "me", *ON_CPU, "--shares-limit", 1)
        self.assertEqual(solved[0], (GENESIS[:152], "00"))

    def test_a_header_that_nodes_do_not_supply_is_refused(self):
        with StandInNode() as node:
            done = run("-a", "lbry", "-o", node.url, "-u", "me", *ON_CPU, "-r", 0)
        self.assertEqual(done.returncode, 1)
        self.assertIn("lbry is mined on pools only", done.stderr)
