"""Solo mining against a real node, in regtest on loopback."""

import pytest
from support.litecoind import COIN, Litecoind
from support.miner import ON_CPU, Miner, run


def height_push(height):
    """BIP 34, up to 32767."""
    if height <= 16:
        return f"{0x50 + height:02x}"
    return f"01{height:02x}" if height < 128 else "02" + height.to_bytes(2, "little").hex()


@pytest.mark.needs("litecoind")
class TestRealNode:
    def mine(self, node, blocks, address=None):
        done = run(*node.flags(address), "--shares-limit", blocks, status=0)
        assert f"accepted: {blocks}/{blocks} " in done.stdout
        assert f"(yay!!!) solved: {blocks}\n" in done.stdout

    def test_150_blocks_in_a_row_with_a_segwit_transaction(self, tmp_path):
        node = Litecoind(tmp_path, "-vbparams=mweb:-2:0")
        with Miner(*node.flags(), "--shares-limit", 110) as miner:
            miner.wait_for("Waiting for the node")
            node.add_peer()
            assert miner.status() == 0
            assert "accepted: 110/110 " in miner.log
        payee = node.call("getnewaddress")
        sent = {node.call("sendtoaddress", payee, 1) for _ in range(4)}
        self.mine(node, 40)

        assert node.call("getblockcount") == 150
        blocks = [node.block(height) for height in range(1, 151)]
        mined = {tx["txid"]: tx for block in blocks for tx in block["tx"][1:]}
        assert set(mined) == sent
        assert all(tx["txid"] != tx["hash"] for tx in mined.values())
        paid = 0
        for height, block in enumerate(blocks, 1):
            coinbase = block["tx"][0]
            assert coinbase["vin"][0]["coinbase"].startswith(height_push(height))
            assert coinbase["vout"][0]["scriptPubKey"]["addresses"] == [node.address]
            paid += round(coinbase["vout"][0]["value"] * COIN)
        fees = sum(round(-node.call("gettransaction", txid)["fee"] * COIN) for txid in sent)
        assert paid == (149 * 50 + 25) * COIN + fees

    def test_blocks_before_and_after_segwit(self, tmp_path):
        node = Litecoind(tmp_path, "-vbparams=mweb:-2:0", "-segwitheight=4")
        node.add_peer()
        address = node.call("getnewaddress", "", "legacy")
        self.mine(node, 6, address)
        coinbases = [node.block(height)["tx"][0] for height in range(1, 7)]
        assert [tx["txid"] != tx["hash"] for tx in coinbases] == [False] * 3 + [True] * 3
        for coinbase in coinbases:
            assert coinbase["vout"][0]["scriptPubKey"]["addresses"] == [address]

    def test_a_wrong_algorithm_is_not_hashed_for_long(self, tmp_path):
        """Every second hash of any kind is a block here, so five refusals in a row take a while."""
        node = Litecoind(tmp_path, "-vbparams=mweb:-2:0")
        node.add_peer()
        done = run(*node.flags(), "-a", "sha256d", "-r", 0, status=2)
        assert "it rejects every block" in done.stdout

    def test_blocks_after_mweb_has_activated(self, tmp_path):
        node = Litecoind(tmp_path, "-rpcuser=me", "-rpcpassword=secret")
        node.add_peer()
        node.call("generatetoaddress", 431, node.address)
        mweb_address = node.call("getnewaddress", "", "mweb")
        node.call("sendtoaddress", mweb_address, 1)
        for kind in ("legacy", "p2sh-segwit"):
            address = node.call("getnewaddress", "", kind)
            self.mine(node, 1, address)
            block = node.block(node.call("getblockcount"))
            assert "mweb" in block
            assert block["tx"][0]["vout"][0]["scriptPubKey"]["addresses"] == [address]
        assert node.call("getblockcount") == 433

        for address, cause in ((mweb_address, "gives no script"), ("junk", "is no address")):
            done = run(*node.flags(address), status=1)
            assert cause in done.stdout
        done = run("-a", "scrypt", node, "-O", "me:secret", *ON_CPU, status=1)
        assert "give --coinbase-addr" in done.stdout
        assert node.call("getblockcount") == 433
