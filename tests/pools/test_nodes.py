"""The field faults of solo mining. e2e.test_litecoind has a real node judge the same things."""

from support.miner import pool_flags, run
from support.node import Node, RpcError, bitcoin_node, in_turn, template
from support.pool import sha256d

# The miner must not need to know how any of these addresses is encoded.
SCRIPTS = {
    "bech32": "0014751e76e8199196d454941c45d1b3a323f1433bd6",
    "taproot": "5120" + "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
    "script-hash": "a914" + "33" * 20 + "87",
}


class TestSoloFaults:
    def mine(self, node, blocks, address="A"):
        done = run(*pool_flags(node, "--coinbase-addr", address, "--shares-limit", blocks, "-r", 0))
        return done, [bytes.fromhex(params[0]) for params in node.params_of("submitblock")]

    def test_fault_15_heights_are_encoded_as_the_node_does(self):
        pushes = {1: "51", 16: "60", 17: "0111", 127: "017f", 128: "028000"}
        pushes |= {32767: "02ff7f", 32768: "03008000"}
        node = bitcoin_node(in_turn(*map(template, pushes)))
        _, blocks = self.mine(node, len(pushes))
        for block, push in zip(blocks, pushes.values(), strict=True):
            script_length, script = block[122], block[123:]
            assert script.hex().startswith(push), push
            assert 2 <= script_length <= 100

    def test_fault_16_the_segwit_rule_is_sent_and_the_commitment_added(self):
        commitment = "6a24aa21a9ed" + sha256d(bytes(64)).hex()

        def give_template(request):
            if "segwit" not in request["rules"]:
                raise RpcError(-8, "getblocktemplate must be called with the segwit rule set")
            return template(rules=["!segwit"], default_witness_commitment=commitment)

        _, [block] = self.mine(bitcoin_node(give_template), 1)
        coinbase, witness = block[81:], b"\1\x20" + bytes(32)
        assert coinbase[4:6] == b"\0\1"
        output = bytes(8) + bytes.fromhex("26" + commitment)
        assert coinbase.endswith(output + witness + bytes(4))
        stripped = coinbase[:4] + coinbase[6 : -len(witness) - 4] + bytes(4)
        assert block[36:68] == sha256d(stripped)

    def test_fault_16_the_nodes_own_error_is_shown(self):
        node = bitcoin_node(in_turn(RpcError(-8, "must be called with the moon rule set")))
        done, _ = self.mine(node, 1)
        assert done.returncode == 2
        assert "must be called with the moon rule set" in done.stdout

    def test_fault_17_the_node_names_the_script_or_nothing_is_mined(self):
        answers = {kind: {"isvalid": True, "scriptPubKey": text} for kind, text in SCRIPTS.items()}
        answers |= {"unsure": {"isvalid": True}, "foreign": {"isvalid": False}}
        for address in answers:
            methods = {"getblocktemplate": lambda _: template(), "submitblock": lambda _: None}
            node = Node(validateaddress=answers.get, **methods)
            done, blocks = self.mine(node, 1, address)
            if address in SCRIPTS:
                script = bytes.fromhex(SCRIPTS[address])
                assert blocks[0].endswith(bytes([len(script)]) + script + bytes(4))
            else:
                assert (done.returncode, blocks) == (1, [])
                assert "--coinbase-addr" in done.stdout
