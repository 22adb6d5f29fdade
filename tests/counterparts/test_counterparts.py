"""nadir beside programs that others wrote. NADIR_COUNTERPARTS names the folder of ./install."""

import contextlib
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from e2e.rig import ON_CPU, PATIENCE, Miner, free_port, run, wait_until
from e2e.stand_in import RpcError, StandInNode
from e2e.test_litecoind import COIN, Litecoind, call_node
from e2e.test_solo import template
from interface.client import port_of, wait_for_reply

HERE = Path(__file__).resolve().parent
# The key hash of twenty 0x11 bytes, on Bitcoin's regtest and on its main chain.
BCOIN_ADDRESS, MAIN_ADDRESS = (
    "RAqS1bAuWqW2f6ufsU5H4XpKfy5Pqj2oHz",
    "12ZEw5Hcv1hTb6YUQJ69y1V7uhcoDz92PH",
)
SCRIPT = "76a914" + "11" * 20 + "88ac"

needs_counterparts = unittest.skipUnless(os.getenv("NADIR_COUNTERPARTS"), "see NADIR_COUNTERPARTS")


@contextlib.contextmanager
def script(name, argument):
    with Miner(HERE / name, argument, program="node") as program:
        program.wait_for("ready\n")
        yield program


@contextlib.contextmanager
def foundation(algo, difficulty, node_port, address, address_version):
    """Gives its URL, and a function that lists the shares that it has judged."""
    port = free_port()
    settings = {"algo": algo, "port": port, "difficulty": difficulty, "nodePort": node_port}
    settings |= {"address": address, "addressVersion": address_version}
    with script("foundation.js", json.dumps(settings)) as pool:

        def shares():
            return [json.loads(line) for line in pool.log.splitlines() if line.startswith('{"kind')]

        yield f"stratum+tcp://127.0.0.1:{port}", shares


class PoolsNode(StandInNode):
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
class Foundation(unittest.TestCase):
    def test_blocks_and_their_rewards_reach_a_real_node(self):
        node = Litecoind(self, "-rpcuser=me", "-rpcpassword=secret", "-vbparams=mweb:-2:0")
        node.add_peer()
        address = node.call("getnewaddress", "", "legacy")
        node.call("generatetoaddress", 101, node.address)
        spend = node.call("sendtoaddress", node.address, 1)
        with foundation("scrypt", 0.05, node.port, address, 0x6F) as (url, shares):
            with Miner("-a", "scrypt", "-o", url, "-u", "me", "-p", "x", *ON_CPU) as miner:
                wait_until(lambda: node.call("getblockcount") >= 121, lambda: miner.log)
            judged = shares()
        # Every second hash is a block here, so only the pool's ratings show that both hash alike.
        self.assertNotIn("invalid", {share["kind"] for share in judged})
        self.assertGreaterEqual(
            min(at["difficulty"] for at in judged if at["kind"] == "valid"), 0.05
        )
        blocks = [node.block(height) for height in range(102, 122)]
        self.assertEqual([tx["txid"] for block in blocks for tx in block["tx"][1:]], [spend])
        rewards = [block["tx"][0]["vout"][0] for block in blocks]
        self.assertEqual({tuple(out["scriptPubKey"]["addresses"]) for out in rewards}, {(address,)})
        fee = round(-node.call("gettransaction", spend)["fee"] * COIN)
        self.assertEqual(sum(round(out["value"] * COIN) for out in rewards), 20 * 50 * COIN + fee)

    def test_kawpow_shares_across_an_epoch(self):
        with (
            PoolsNode(7499) as node,
            foundation("kawpow", 2**-26, node.server_port, MAIN_ADDRESS, 0) as (url, shares),
            Miner("-a", "kawpow", "-o", url, "-u", "me", "-p", "x", "-r", 0, *ON_CPU) as miner,
        ):

            def accepted_at(height):
                return sum((at["kind"], at.get("height")) == ("valid", height) for at in shares())

            for node.height in (7499, 7500):
                wait_until(lambda: accepted_at(node.height) >= 5, lambda: f"{miner.log}{shares()}")
            self.assertNotIn("invalid", {share["kind"] for share in shares()})

    def test_its_factor_for_blake_is_found(self):
        with (
            PoolsNode(1000) as node,
            foundation("blake", 0.25, node.server_port, MAIN_ADDRESS, 0) as (url, shares),
            Miner("-a", "blake", "-o", url, "-u", "me", "-p", "x", "-r", 0, *ON_CPU) as miner,
        ):
            miner.wait_for("is now 256")
            wait_until(
                lambda: sum(at["difficulty"] < 0.5 for at in shares()) > 5, lambda: miner.log
            )
            self.assertEqual({share["kind"] for share in shares()}, {"valid"})


@needs_counterparts
class Bcoin(unittest.TestCase):
    def test_solo_before_and_after_segwit(self):
        port = free_port()

        def call(*words):
            return call_node(port, b"x:secret", *words)

        def coinbase_at(height):
            return call("getblock", call("getblockhash", height), True, True)["tx"][0]

        with script("bcoin.js", port):
            words = ("-a", "sha256d", "-o", f"http://127.0.0.1:{port}", "-O", "x:secret", "-r", 0)
            done = run(*words, "--coinbase-addr", BCOIN_ADDRESS, "--shares-limit", 440, *ON_CPU)
            self.assertIn("440 accepted, 0 rejected", done.stdout)
            self.assertEqual(call("getblockcount"), 440)
            first, last = coinbase_at(1), coinbase_at(440)
        for coinbase, reward, has_witness in ((first, 50, False), (last, 12.5, True)):
            output = coinbase["vout"][0]
            self.assertEqual((output["scriptPubKey"]["hex"], output["value"]), (SCRIPT, reward))
            self.assertEqual(coinbase["txid"] != coinbase["hash"], has_witness)


@unittest.skipUnless(shutil.which("pwsh"), "PowerShell is not installed")
class PowerShell(unittest.TestCase):
    def test_summary_goes_through_the_casts_that_rainbowminer_makes(self):
        casts = """$ErrorActionPreference = 'Stop'
            $fields = [Console]::In.ReadToEnd() -split ';' | ConvertFrom-StringData
            ConvertTo-Json @([Double]$fields.HS, [Double]$fields.KHS, [Int64]$fields.ACC,
                [Int64]$fields.REJ)"""
        with Miner("-a", "sha256d", "--demo", "-b", free_port(), *ON_CPU) as miner:
            reply = wait_for_reply(port_of(miner), "summary\n", lambda text: "ACC=0" not in text)
        done = subprocess.run(
            ["pwsh", "-NoProfile", "-NonInteractive", "-Command", casts],
            input=reply,
            env={**os.environ, "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"},
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        rate, kilo_rate, accepted, rejected = json.loads(done.stdout)
        self.assertAlmostEqual(rate, kilo_rate * 1000, delta=6)
        self.assertEqual((rate > 0, accepted > 0, rejected), (True, True, 0))
