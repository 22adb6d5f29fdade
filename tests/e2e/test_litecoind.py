"""Solo mining against a real node, in regtest on loopback."""

import base64
import http.client
import json
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from .rig import ON_CPU, PATIENCE, Miner, free_port, run, wait_until

COIN = 10**8
COMMAND = """litecoind -regtest -connect=0 -listen=0 -dnsseed=0 -rpcbind=127.0.0.1 -keypool=5
    -rpcallowip=127.0.0.1 -maxtipage=2000000000 -peertimeout=9999 -fallbackfee=0.001"""


def call_node(port, login, method, *params):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        body = json.dumps({"id": 1, "method": method, "params": params})
        connection.request(
            "POST", "/", body, {"Authorization": b"Basic " + base64.b64encode(login)}
        )
        answer = json.load(connection.getresponse())
    finally:
        connection.close()
    if answer["error"]:
        raise RuntimeError(answer["error"])
    return answer["result"]


class Litecoind:
    def __init__(self, test, *flags):
        folder = tempfile.TemporaryDirectory()
        test.addCleanup(folder.cleanup)
        # It gives no template without a peer; one that never answers will do.
        peer = socket.create_server(("127.0.0.1", 0))
        test.addCleanup(peer.close)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.cookie = Path(folder.name, "regtest", ".cookie")
        self.by_password = "-rpcuser=me" in flags
        self.peer = f"127.0.0.1:{peer.getsockname()[1]}"
        self.process = subprocess.Popen(
            [*COMMAND.split(), f"-datadir={folder.name}", f"-rpcport={self.port}", *flags],
            stdout=subprocess.DEVNULL,
        )
        test.addCleanup(self.process.wait, PATIENCE)
        test.addCleanup(self.process.kill)
        wait_until(self.is_up)
        self.call("createwallet", "test")
        self.address = self.call("getnewaddress", "", "bech32")

    def is_up(self):
        try:
            return self.call("getblockcount") == 0
        except (OSError, RuntimeError):
            return False

    def add_peer(self):
        self.call("addnode", self.peer, "onetry")

    def call(self, method, *params):
        login = b"me:secret" if self.by_password else self.cookie.read_bytes()
        return call_node(self.port, login, method, *params)

    def block(self, height):
        return self.call("getblock", self.call("getblockhash", height), 2)

    def flags(self, address=None):
        login = ("-O", "me:secret") if self.by_password else ("--cookie-file", self.cookie)
        return (
            "-a",
            "scrypt",
            "-o",
            self.url,
            *login,
            "--coinbase-addr",
            address or self.address,
            *ON_CPU,
        )


def height_push(height):
    """BIP 34, up to 32767."""
    if height <= 16:
        return f"{0x50 + height:02x}"
    return f"01{height:02x}" if height < 128 else "02" + height.to_bytes(2, "little").hex()


@unittest.skipUnless(shutil.which("litecoind"), "litecoind is not installed")
class RealNode(unittest.TestCase):
    def mine(self, node, blocks, address=None):
        done = run(*node.flags(address), "--shares-limit", blocks)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn(f"accepted: {blocks}/{blocks} ", done.stdout)
        self.assertIn(f"(yay!!!) solved: {blocks}\n", done.stdout)

    def test_150_blocks_in_a_row_with_a_segwit_transaction(self):
        node = Litecoind(self, "-vbparams=mweb:-2:0")
        with Miner(*node.flags(), "--shares-limit", 110) as miner:
            miner.wait_for("Waiting for the node")
            node.add_peer()
            self.assertEqual(miner.status(), 0)
            self.assertIn("accepted: 110/110 ", miner.log)
        payee = node.call("getnewaddress")
        sent = {node.call("sendtoaddress", payee, 1) for _ in range(4)}
        self.mine(node, 40)

        self.assertEqual(node.call("getblockcount"), 150)
        blocks = [node.block(height) for height in range(1, 151)]
        mined = {tx["txid"]: tx for block in blocks for tx in block["tx"][1:]}
        self.assertEqual(set(mined), sent)
        self.assertTrue(all(tx["txid"] != tx["hash"] for tx in mined.values()))
        paid = 0
        for height, block in enumerate(blocks, 1):
            coinbase = block["tx"][0]
            self.assertTrue(coinbase["vin"][0]["coinbase"].startswith(height_push(height)))
            self.assertEqual(coinbase["vout"][0]["scriptPubKey"]["addresses"], [node.address])
            paid += round(coinbase["vout"][0]["value"] * COIN)
        fees = sum(round(-node.call("gettransaction", txid)["fee"] * COIN) for txid in sent)
        self.assertEqual(paid, (149 * 50 + 25) * COIN + fees)

    def test_blocks_before_and_after_segwit(self):
        node = Litecoind(self, "-vbparams=mweb:-2:0", "-segwitheight=4")
        node.add_peer()
        address = node.call("getnewaddress", "", "legacy")
        self.mine(node, 6, address)
        coinbases = [node.block(height)["tx"][0] for height in range(1, 7)]
        self.assertEqual([tx["txid"] != tx["hash"] for tx in coinbases], [False] * 3 + [True] * 3)
        for coinbase in coinbases:
            self.assertEqual(coinbase["vout"][0]["scriptPubKey"]["addresses"], [address])

    def test_a_wrong_algorithm_is_not_hashed_for_long(self):
        """Every second hash of any kind is a block here, so five refusals in a row take a while."""
        node = Litecoind(self, "-vbparams=mweb:-2:0")
        node.add_peer()
        done = run(*node.flags(), "-a", "sha256d", "-r", 0)
        self.assertEqual(done.returncode, 2)
        self.assertIn("it rejects every block", done.stdout)

    def test_blocks_after_mweb_has_activated(self):
        node = Litecoind(self, "-rpcuser=me", "-rpcpassword=secret")
        node.add_peer()
        node.call("generatetoaddress", 431, node.address)
        mweb_address = node.call("getnewaddress", "", "mweb")
        node.call("sendtoaddress", mweb_address, 1)
        for kind in ("legacy", "p2sh-segwit"):
            address = node.call("getnewaddress", "", kind)
            self.mine(node, 1, address)
            block = node.block(node.call("getblockcount"))
            self.assertIn("mweb", block)
            self.assertEqual(block["tx"][0]["vout"][0]["scriptPubKey"]["addresses"], [address])
        self.assertEqual(node.call("getblockcount"), 433)

        for address, cause in ((mweb_address, "gives no script"), ("junk", "is no address")):
            done = run(*node.flags(address))
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stdout)
        done = run("-a", "scrypt", "-o", node.url, "-O", "me:secret", *ON_CPU)
        self.assertEqual(done.returncode, 1)
        self.assertIn("give --coinbase-addr", done.stdout)
        self.assertEqual(node.call("getblockcount"), 433)
