"""Solo mining against stand-in nodes, for what a real one will not do on request."""

import queue
import re

import pytest
from support.miner import GENESIS, ON_CPU, Miner, run, wait_until
from support.node import (
    EASY_TARGET,
    NEVER,
    SCRIPT,
    HangUpError,
    Node,
    RpcError,
    bitcoin_node,
    in_turn,
    merkle_root,
    solo_flags,
    template,
)
from support.pool import sha256d, swap_words


class TestTemplates:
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
        node = bitcoin_node(in_turn(*templates))
        assert run(*solo_flags(node), "--shares-limit", len(cases)).returncode == 0
        blocks = [bytes.fromhex(params[0]) for params in node.params_of("submitblock")]
        assert len(blocks) == len(cases)
        for block, given, (_, push, _, size) in zip(blocks, templates, cases, strict=True):
            bodies = [bytes.fromhex(tx["data"]) for tx in given["transactions"]]
            assert block[80:].hex().startswith(size) and block.endswith(b"".join(bodies))
            coinbase = block[80 + len(size) // 2 : len(block) - sum(map(len, bodies))]
            assert coinbase[42:].hex().startswith(push)
            assert coinbase.hex().endswith(f"0100f2052a0100000019{SCRIPT}00000000")
            assert block[4:36][::-1].hex() == given["previousblockhash"]
            assert block[36:68] == merkle_root([sha256d(tx) for tx in (coinbase, *bodies)])
            assert sha256d(block[:80])[::-1].hex() <= EASY_TARGET

    def test_a_found_block_is_retried_past_the_retry_limit(self):
        answers = in_turn(HangUpError(), RpcError(-28, "Loading"), HangUpError(), "duplicate")
        node = bitcoin_node(submitblock=answers)
        done = run(*solo_flags(node), "-r", 0, "--shares-limit", 1)
        assert "accepted: 1/1" in done.stdout
        sent = node.params_of("submitblock")
        assert len(sent) >= 4
        assert sent == sent[:1] * len(sent)

    def test_rejections_are_shown_as_text(self):
        answers = in_turn("high-hash", RpcError(-22, "bad %s\x1b[2J"), "inconclusive")
        node = bitcoin_node(submitblock=answers)
        done = run(*solo_flags(node), "--shares-limit", 3)
        assert "accepted: 0/3" in done.stdout
        for reason in ("high-hash", "bad %s?[2J (error -22)", "inconclusive"):
            assert f"reject reason: {reason}" in done.stdout

    def test_a_long_poll_brings_the_next_block(self):
        news = queue.Queue()

        def answer(request):
            if request.get("longpollid") == "first":
                return news.get()
            return template(target=NEVER, longpollid="first")

        node = bitcoin_node(answer)
        with Miner(*solo_flags(node), "-s", 9999, "--shares-limit", 1) as miner:
            wait_until(lambda: len(node.params_of("getblocktemplate")) == 2)
            news.put(template(1001))
            assert miner.status() == 0
        assert "sha256d block 1001" in miner.log
        assert node.params_of("getblocktemplate")[0][0]["rules"] == ["mweb", "segwit"]

    def test_without_long_polling_work_is_refreshed(self):
        node = bitcoin_node(in_turn(template(target=NEVER, longpollid="x"), template(1001)))
        done = run(*solo_flags(node), "--no-longpoll", "-s", 1, "--shares-limit", 1)
        assert "accepted: 1/1" in done.stdout
        assert not any("longpollid" in params[0] for params in node.params_of("getblocktemplate"))

    @pytest.mark.parametrize(
        "given, cause",
        [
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
        ],
    )
    def test_unusable_templates_are_explained_and_not_mined(self, given, cause):
        node = bitcoin_node(in_turn(given))
        done = run(*solo_flags(node), "-r", 0)
        assert (done.returncode, node.params_of("submitblock")) == (2, [])
        assert cause in done.stdout

    def test_a_new_cookie_is_picked_up_however_it_was_saved(self, tmp_path):
        cookie, node = tmp_path / ".cookie", bitcoin_node(login="__cookie__:new")
        cookie.write_text("__cookie__:old")
        miner = Miner(*solo_flags(node), "--cookie-file", cookie, "--shares-limit", 1)
        miner.wait_for("refused the login")
        cookie.write_bytes(b"\xef\xbb\xbf__cookie__:new\r\n")
        miner.wait_for("accepted: 1/1")


class TestGetwork:
    PADDING = "00000080" + "00" * 40 + "80020000"

    def getwork(self, data=None):
        if data is None:
            header = bytes([len(self.solved)]) + bytes.fromhex(GENESIS)[1:]
            self.issued = swap_words(header).hex() + self.PADDING
            return {"data": self.issued, "target": bytes.fromhex(EASY_TARGET)[::-1].hex()}
        untouched = data[:152] + data[160:] == self.issued[:152] + self.issued[160:]
        solves = sha256d(swap_words(bytes.fromhex(data)[:80]))[::-1].hex() <= EASY_TARGET
        self.solved.append(untouched and solves)
        return len(self.solved) != 2

    @pytest.mark.parametrize("words", [("--no-gbt",), ()])
    def test_it_is_used_without_an_address_and_the_log_says_who_is_paid(self, words):
        self.solved = []
        node = Node("me:x", getwork=self.getwork)
        login = (node, "-u", "me", "-p", "x")
        done = run("-a", "sha256d", *login, *words, *ON_CPU, "--shares-limit", 3)
        assert self.solved == [True] * 3
        assert "accepted: 2/3" in done.stdout
        assert done.stdout.count("go to the node's own wallet") == 1

    def test_with_an_address_the_nodes_own_wallet_is_never_paid(self):
        """GOSTcoin's node has both calls, but gives no script for an address."""
        gostcoin = {
            "validateaddress": lambda _: {"isvalid": True},
            "getblocktemplate": lambda _: template(),
        }
        for methods in ({}, gostcoin):
            self.solved = []
            node = Node(getwork=self.getwork, **methods)
            done = run(*solo_flags(node), "--shares-limit", 1)
            assert (done.returncode, node.params_of("getwork")) == (1, [])
            assert re.search("[Ll]eave .* out.*getwork.* the node's own wallet", done.stdout)

    def test_it_never_takes_over_from_templates_that_were_mined(self):
        self.solved = []
        templates = in_turn(template(1), RpcError(-32601, "Method not found"), template(2))
        node = bitcoin_node(templates, getwork=self.getwork)
        done = run(*solo_flags(node), "--shares-limit", 2)
        assert (len(node.params_of("submitblock")), node.params_of("getwork")) == (2, [])
        assert "No work from the node: Method not found" in done.stdout

    def test_feathercoins_data_is_not_swapped(self):
        solved = []

        def getwork(data=None):
            if data is None:
                return {"data": GENESIS + self.PADDING, "target": "ff" * 31 + "00"}
            solved.append((data[:152], run("-a", "neoscrypt", "--hash", data[:160]).stdout[:2]))
            return True

        node = Node(getwork=getwork)
        run("-a", "neoscrypt", node, "-u", "me", *ON_CPU, "--shares-limit", 1)
        assert solved[0] == (GENESIS[:152], "00")

    def test_a_header_that_nodes_do_not_supply_is_refused(self):
        node = Node()
        done = run("-a", "lbry", node, "-u", "me", *ON_CPU, "-r", 0, status=1)
        assert "lbry is mined on pools only" in done.stderr
