"""nadir beside programs that others wrote. NADIR_COUNTERPARTS names the folder of ./install."""

import json
import os
from pathlib import Path

import pytest
from support.api import port_of, wait_for_reply
from support.litecoind import COIN, Litecoind, call_node
from support.miner import ON_CPU, Miner, run, wait_until
from support.node import SCRIPT, Node, RpcError, template
from support.server import free_port

HERE = Path(__file__).resolve().parent
# The key hash of twenty 0x11 bytes, on Bitcoin's regtest and on its main chain.
BCOIN_ADDRESS = "RAqS1bAuWqW2f6ufsU5H4XpKfy5Pqj2oHz"
MAIN_ADDRESS = "12ZEw5Hcv1hTb6YUQJ69y1V7uhcoDz92PH"

needs_counterparts = pytest.mark.skipif(
    not os.getenv("NADIR_COUNTERPARTS"), reason="no NADIR_COUNTERPARTS"
)


def script(name, argument):
    return Miner(HERE / name, argument, program="node").wait_for("ready\n")


def foundation(algo, difficulty, node_port, address, address_version):
    """Gives its URL, and a function that lists the shares that it has judged."""
    port = free_port()
    settings = {"algo": algo, "port": port, "difficulty": difficulty, "nodePort": node_port}
    settings |= {"address": address, "addressVersion": address_version}
    pool = script("foundation.js", json.dumps(settings))

    def shares():
        return [json.loads(line) for line in pool.log.splitlines() if line.startswith('{"kind')]

    return f"stratum+tcp://127.0.0.1:{port}", shares


class PoolsNode(Node):
    """For chains whose nodes no registry has. No share is a block."""

    def __init__(self, height):
        def submitblock():
            raise RpcError(-1, "usage")

        self.height = height
        super().__init__(
            validateaddress=lambda address: {"isvalid": True, "address": address},
            getmininginfo=lambda: {"networkhashps": 1},
            getblockchaininfo=lambda: {"chain": "main", "difficulty": 1},
            getnetworkinfo=lambda: {"connections": 1},
            getpeerinfo=list,
            submitblock=submitblock,
            getblocktemplate=lambda _: template(
                self.height, bits="1b02ba90", target=f"{0x02BA90 << 192:064x}", coinbaseaux={}
            ),
        )


@needs_counterparts
class TestFoundation:
    def test_blocks_and_their_rewards_reach_a_real_node(self, tmp_path):
        node = Litecoind(tmp_path, "-rpcuser=me", "-rpcpassword=secret", "-vbparams=mweb:-2:0")
        node.add_peer()
        address = node.call("getnewaddress", "", "legacy")
        node.call("generatetoaddress", 101, node.address)
        spend = node.call("sendtoaddress", node.address, 1)
        url, shares = foundation("scrypt", 0.05, node.port, address, 0x6F)
        with Miner("-a", "scrypt", "-o", url, "-u", "me", "-p", "x", *ON_CPU) as miner:
            miner.until(lambda: node.call("getblockcount") >= 121)
        judged = shares()
        # Every second hash is a block here, so only the pool's ratings show that both hash alike.
        assert "invalid" not in {share["kind"] for share in judged}
        assert min(at["difficulty"] for at in judged if at["kind"] == "valid") >= 0.05
        blocks = [node.block(height) for height in range(102, 122)]
        assert [tx["txid"] for block in blocks for tx in block["tx"][1:]] == [spend]
        rewards = [block["tx"][0]["vout"][0] for block in blocks]
        assert {tuple(out["scriptPubKey"]["addresses"]) for out in rewards} == {(address,)}
        fee = round(-node.call("gettransaction", spend)["fee"] * COIN)
        assert sum(round(out["value"] * COIN) for out in rewards) == 20 * 50 * COIN + fee

    def test_kawpow_shares_across_an_epoch(self):
        node = PoolsNode(7499)
        url, shares = foundation("kawpow", 2**-26, node.port, MAIN_ADDRESS, 0)
        miner = Miner("-a", "kawpow", "-o", url, "-u", "me", "-p", "x", "-r", 0, *ON_CPU)

        def accepted_at(height):
            return sum((at["kind"], at.get("height")) == ("valid", height) for at in shares())

        for node.height in (7499, 7500):
            wait_until(lambda: accepted_at(node.height) >= 5, lambda: f"{miner.log}{shares()}")
        assert "invalid" not in {share["kind"] for share in shares()}

    def test_its_factor_for_blake_is_found(self):
        node = PoolsNode(1000)
        url, shares = foundation("blake", 0.25, node.port, MAIN_ADDRESS, 0)
        miner = Miner("-a", "blake", "-o", url, "-u", "me", "-p", "x", "-r", 0, *ON_CPU)
        miner.wait_for("is now 256")
        miner.until(lambda: sum(at["difficulty"] < 0.5 for at in shares()) > 5)
        assert {share["kind"] for share in shares()} == {"valid"}


@needs_counterparts
class TestBcoin:
    def test_solo_before_and_after_segwit(self):
        port = free_port()

        def call(*words):
            return call_node(port, b"x:secret", *words)

        def coinbase_at(height):
            return call("getblock", call("getblockhash", height), True, True)["tx"][0]

        with script("bcoin.js", port):
            words = ("-a", "sha256d", "-o", f"http://127.0.0.1:{port}", "-O", "x:secret", "-r", 0)
            done = run(*words, "--coinbase-addr", BCOIN_ADDRESS, "--shares-limit", 440, *ON_CPU)
            assert "440 accepted, 0 rejected" in done.stdout
            assert call("getblockcount") == 440
            first, last = coinbase_at(1), coinbase_at(440)
        for coinbase, reward, has_witness in ((first, 50, False), (last, 12.5, True)):
            output = coinbase["vout"][0]
            assert (output["scriptPubKey"]["hex"], output["value"]) == (SCRIPT, reward)
            assert (coinbase["txid"] != coinbase["hash"]) == has_witness


@pytest.mark.needs("pwsh")
class TestPowerShell:
    def test_summary_goes_through_the_casts_that_rainbowminer_makes(self):
        casts = """$ErrorActionPreference = 'Stop'
            $fields = [Console]::In.ReadToEnd() -split ';' | ConvertFrom-StringData
            ConvertTo-Json @([Double]$fields.HS, [Double]$fields.KHS, [Int64]$fields.ACC,
                [Int64]$fields.REJ)"""
        with Miner("-a", "sha256d", "--demo", "-b", free_port(), *ON_CPU) as miner:
            reply = wait_for_reply(port_of(miner), "summary\n", lambda text: "ACC=0" not in text)
        quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        words = ("-NoProfile", "-NonInteractive", "-Command", casts)
        done = run(*words, program="pwsh", input=reply, env=quiet, status=0)
        rate, kilo_rate, accepted, rejected = json.loads(done.stdout)
        assert rate == pytest.approx(kilo_rate * 1000, abs=6)
        assert (rate > 0, accepted > 0, rejected) == (True, True, 0)
