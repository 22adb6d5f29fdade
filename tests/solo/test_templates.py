"""Blocks for other chains than Bitcoin's, and no hashing on one that cannot be accepted."""

import io
import itertools
import re

import pytest
from support.lifetime import scope
from support.miner import ON_CPU, Miner, mining, proc, run
from support.node import (
    NEVER,
    SCRIPT,
    HttpError,
    Node,
    RpcError,
    bitcoin_node,
    in_turn,
    merkle_root,
    solo_flags,
    template,
)
from support.pool import Pool, sha256d

REWARD = 5000000000


def script_of(address):
    return "76a914" + sha256d(address.encode())[:20].hex() + "88ac"


def payment(name, amount):
    return {"payee": name, "script": script_of(name), "amount": amount}


def validate(address):
    return {"isvalid": True, "scriptPubKey": SCRIPT if address == "A" else script_of(address)}


def read_coinbase(block):
    """Of a block with under 253 transactions and no witness. Checks the merkle root."""
    data = bytes.fromhex(block)
    stream = io.BytesIO(data[81:])

    def sized():
        return stream.read(stream.read(1)[0]).hex()

    version = stream.read(4).hex()
    assert stream.read(37) == b"\1" + bytes(32) + b"\xff" * 4
    sized()
    stream.read(4)
    count = stream.read(1)[0]
    outputs = [(int.from_bytes(stream.read(8), "little"), sized()) for _ in range(count)]
    assert stream.read(4) == bytes(4)
    payload = sized() if version == "03000500" else None
    coinbase = data[81 : 81 + stream.tell()]
    others = [stream.read(60) for _ in range(data[80] - 1)]
    assert not stream.read()
    assert data[36:68] == merkle_root([sha256d(tx) for tx in (coinbase, *others)])
    return version, outputs, payload


class Nodes:
    def node(self, given, proposal=None, **more):
        """Without `proposal`, the node takes none."""

        def answer(request, *algo):
            if request.get("mode") == "proposal":
                return proposal(request["data"])
            work = given(*algo) if callable(given) else given
            return {**work, "capabilities": ["proposal"]} if proposal else work

        return bitcoin_node(answer, validateaddress=validate, **more)

    def mined_block(self, node, *words):
        done = run(*solo_flags(node), "-r", 0, "--shares-limit", 1, *words)
        assert "accepted: 1/1" in done.stdout
        return node.params_of("submitblock")[0][0]

    def is_refused(self, node, cause, *words):
        """At once, though -r would have it retry for ever, and by --check-pool too."""
        done = run(*solo_flags(node), *words)
        assert done.returncode in (1, 2)
        assert cause in done.stdout
        assert not re.search(r"block \d+, diff", done.stdout)
        checked = run(*solo_flags(node), *words, "--check-pool")
        assert (checked.returncode, node.params_of("submitblock")) == (1, [])
        assert cause in checked.stdout


class TestPayments(Nodes):
    def test_the_coinbases_of_dash_and_its_forks(self):
        payload = "0200e8030000" + "ab" * 64
        credit_pool = {"payee": "", "script": "6a", "amount": 7}
        for _name, demands, paid in [
            (
                "Dash",
                {
                    "masternode": [credit_pool, payment("m", 30)],
                    "superblock": [payment("s", 5), payment("t", 6)],
                    "coinbase_payload": payload,
                    "masternode_payments_started": True,
                },
                [(7, "6a"), (30, script_of("m")), (5, script_of("s")), (6, script_of("t"))],
            ),
            (
                "Raptoreum",
                {
                    "smartnode": [payment("m", 30)],
                    "superblock": [],
                    "founder": payment("f", 9),
                    "coinbase_payload": payload,
                },
                [(30, script_of("m")), (9, script_of("f"))],
            ),
            ("no script", {"masternode": {"payee": "m", "amount": 3}}, [(3, script_of("m"))]),
            ("top level", {"payee": "m", "payee_amount": 4}, [(4, script_of("m"))]),
            (
                "both forms",
                {"masternode": payment("m", 4), "payee": "m", "payee_amount": 4},
                [(4, script_of("m"))],
            ),
            (
                "both forms, one a list",
                {"masternode": [payment("m", 4)], "payee": "m", "payee_amount": 4},
                [(4, script_of("m"))],
            ),
            (
                "nobody",
                {
                    "masternode": {},
                    "founder": {"payee": "", "script": "", "amount": 0},
                    "payee": "",
                    "payee_amount": "",
                    "coinbase_payload": "",
                    "coinbasetxn": {"minerfund": {"addresses": [], "minimumvalue": 0}},
                },
                [],
            ),
        ]:
            with scope():
                block = self.mined_block(self.node(template(transactions=2, **demands)))
                rest = (REWARD - sum(amount for amount, _ in paid), SCRIPT)
                payload_sent = demands.get("coinbase_payload") or None
                version = "03000500" if payload_sent else "01000000"
                assert read_coinbase(block) == (version, [rest, *paid], payload_sent)

    def test_demands_that_cannot_be_met_are_refused_by_name(self):
        keys = """coinbasedevreward founderreward fundreward treasury incentive screfund masternodes
            systemnodes dynode znode bznode xnode indexnode fivegnode eternitynode goldminenode
            a_key_of_a_new_fork"""
        cases = [({key: payment("p", 1)}, key) for key in keys.split()]
        cases += [({key: "p"}, key) for key in ("CommunityAutonomousAddress", "donation_payee")]
        cases += [
            ({"payeeSN": "p"}, "payeeSN"),
            ({"new_nodes": [payment("p", 1)]}, "new_nodes"),
            ({"coinbasetxn": {"minerfund": {"addresses": ["p"]}}}, "minerfund"),
            ({"coinbasetxn": {"stakingrewards": {"minimumvalue": 1}}}, "stakingrewards"),
            ({"payee": "p"}, "payee"),
            ({"masternode": [payment("p", -1)]}, "masternode"),
            ({"masternode": [payment("p", REWARD), payment("q", 1)]}, "coinbasevalue"),
        ]
        for demands, key in cases:
            with scope():
                self.is_refused(self.node(template(**demands)), f"'{key}'")

    def test_a_witness_follows_the_rules_and_the_transactions(self):
        commitment = {"default_witness_commitment": "6a24aa21a9ed" + "11" * 32}
        spend = {"data": "00" * 60, "txid": "22" * 32, "hash": "33" * 32}
        for given, has_witness in [
            (template(rules=["csv"], **commitment), False),
            (template(rules=["csv", "!segwit"], **commitment), True),
            ({**template(rules=["csv"], **commitment), "transactions": [spend]}, True),
        ]:
            with scope():
                block = self.mined_block(self.node(given))
                assert (block[170:174] == "0001") == has_witness


class TestTrials(Nodes):
    def test_the_block_is_proposed_before_it_is_hashed_and_again_in_a_new_shape(self):
        proposed = []
        founder = {"founder": payment("f", 1)}
        templates = in_turn(template(1), template(2), template(3), template(4, **founder))
        answers = in_turn("inconclusive-not-best-prevblk", None)
        node = self.node(templates, lambda block: proposed.append(block) or answers())
        run(*solo_flags(node), "-r", 0, "--shares-limit", 3)
        blocks = [block for [block] in node.params_of("submitblock")]
        assert [int(block[8:10], 16) for block in proposed] == [1, 2, 4]
        assert [int(block[8:10], 16) for block in blocks] == [2, 3, 4]
        assert read_coinbase(proposed[2]) == read_coinbase(blocks[2])

    @pytest.mark.parametrize(
        "answer, cause",
        [
            ("bad-cb-payee", "bad-cb-payee"),
            (RpcError(-22, "Block decode failed"), "Peercoin"),
            (RpcError(-25, "bad-founder"), "bad-founder"),
        ],
    )
    def test_a_block_that_the_node_would_refuse_is_not_hashed(self, answer, cause):
        self.is_refused(self.node(template(), in_turn(answer)), cause)

    def test_a_node_without_proposals_is_shown_the_coinbase(self):
        """One that expects a time after the version finds no input there."""
        self.is_refused(
            self.node(template(), decoderawtransaction=lambda _: {"vin": []}), "Peercoin"
        )
        self.mined_block(self.node(template(), decoderawtransaction=lambda _: {"vin": [{}]}))

    @pytest.mark.parametrize("failure", [RpcError(-32603, "oops"), HttpError(404, b"")])
    def test_a_call_that_is_not_needed_may_fail(self, failure):
        broken = dict.fromkeys(("getmininginfo", "decoderawtransaction"), in_turn(failure))
        self.mined_block(self.node(template(), **broken))

    def test_a_spare_is_mined_on_until_the_nodes_blocks_can_be_built(self):
        verdict = ["bad-cb-payee"]
        node, pool = self.node(template(), lambda _: verdict[0]), Pool()
        rig = mining(*solo_flags(node), pool)
        rig.mines_on(pool)
        verdict[0] = None
        rig.until(lambda: node.params_of("submitblock"))


class TestSeveralAlgorithms(Nodes):
    BITS = (("scrypt", 0), ("sha256d", 2), ("groestl", 4), ("skein", 6), ("qubit", 8))

    def digibyte(self, own="scrypt", known=BITS):
        def work(name=own):
            bits = dict(known).get(name, dict(self.BITS)[own])
            return template(version=0x20000002 | bits << 8)

        return self.node(work, getmininginfo=lambda: {"pow_algo": own})

    @pytest.mark.parametrize(
        "algo, bits", [("sha256d", 2), ("myr-gr", 4), ("skein", 6), ("qubit", 8), ("scrypt", 0)]
    )
    def test_the_algorithm_is_named(self, algo, bits):
        block = self.mined_block(self.digibyte(), "-a", algo)
        assert int(block[2:4], 16) == bits

    def test_work_for_another_is_refused(self):
        def refuse_a_name(*name):
            if name:
                raise RpcError(-1, "getblocktemplate ( TemplateRequest )")
            return template()

        myriad = self.node(refuse_a_name, getmininginfo=lambda: {"pow_algo": "scrypt"})
        for node, algo in [
            (self.digibyte(known=()), "skein"),
            (self.digibyte(), "x11"),
            (self.digibyte("groestl"), "groestl"),
            (myriad, "skein"),
        ]:
            self.is_refused(node, "several algorithms", "-a", algo)

    def test_getwork_cannot_name_one(self):
        node = Node(getmininginfo=lambda: {"pow_algo": "scrypt"})
        done = run("-a", "skein", node, *ON_CPU)
        assert "its work is for scrypt, not for skein" in done.stdout


class TestAddresses(Nodes):
    def payees(self, line):
        """The script that each of two nodes' blocks pays."""
        nodes = [self.node(template()) for _ in range(2)]
        words = line.format(*(node.url for node in nodes), pool=Pool(up=False).url).split()
        miner = Miner("-a", "sha256d", "-r", 0, "--shares-limit", 1, *ON_CPU, *words)
        miner.until(lambda: all(node.params_of("submitblock") for node in nodes))
        blocks = [node.params_of("submitblock")[0][0] for node in nodes]
        return [read_coinbase(block)[1][0][1] for block in blocks]

    @pytest.mark.parametrize(
        "line, expected",
        [
            ("-o {} --coinbase-addr B -o {} --coinbase-addr C", "BC"),
            ("--coinbase-addr B -o {} -o {}", "BB"),
            ("-o {} -o {} --coinbase-addr B", "BB"),
            ("-o {} -o {} -o {pool} -u me --coinbase-addr B", "BB"),
        ],
    )
    def test_an_address_belongs_to_its_url_and_no_node_is_left_to_pay_itself(self, line, expected):
        assert self.payees(line) == list(map(script_of, expected))

    def test_a_node_that_pays_its_own_address_must_be_allowed_to(self):
        node = self.node(template())
        words = (*solo_flags(node), "--shares-limit", 1, "-o", "http://127.0.0.1:1", "--pool-algo")
        done = run(*words, "etchash")
        assert (done.returncode, node.calls) == (1, [])
        assert "--coinbase-addr none" in done.stderr
        Miner(*words, "etchash", "--coinbase-addr", "none").wait_for("go to A")

    def test_a_url_that_turns_out_to_be_a_pools_is_not_paid_in_its_place(self):
        pool = Pool()
        done = run(
            "-a", "sha256d", "-o", pool.address, "-u", "rpc", "--coinbase-addr", "A", *ON_CPU
        )
        assert (done.returncode, pool.times_of("mining.authorize")) == (1, [])


class TestMemory(Nodes):
    def test_refreshing_a_template_of_27_mib_stays_under_300_mb(self):
        spends = [{"data": "ab" * 14000, "txid": f"{index:064x}"} for index in range(1000)]
        ids = itertools.count()

        def work():
            return {**template(target=NEVER, longpollid=str(next(ids))), "transactions": spends}

        node = self.node(work, lambda _: None)
        miner = Miner(*solo_flags(node), env={"ASAN_OPTIONS": "quarantine_size_mb=1"})
        miner.until(lambda: len(node.params_of("getblocktemplate")) > 20)
        status = proc(miner.process.pid, "status")
        assert "sha256d block 1000" in miner.log
        assert int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) < 300_000
