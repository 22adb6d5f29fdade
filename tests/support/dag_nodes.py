"""Stand-ins for the nodes of Ethereum, Ravencoin and Firo, whose chains grow by each block."""

import re

from .dag import EPOCH_HEIGHTS, DagJob, DagShare, hex_field, judge_by_small_module
from .node import Node, RpcError


class Chain(Node):
    """`troubles` are raised or returned, one a call, before a block is taken."""

    def __init__(self, algo, height, target, judge, **more):
        super().__init__(**more)
        self.job, self.judge = DagJob(algo, height, target), judge
        self.blocks, self.troubles = [], []

    def block_at(self, height):
        return next((share for share in self.blocks if share.job.height == height), None)

    def take_block(self, read_share):
        if self.troubles:
            trouble = self.troubles.pop(0)
            if isinstance(trouble, Exception):
                raise trouble
            return trouble
        try:
            share = read_share()
            self.judge(share)
        except AssertionError as fault:
            self.faults.append(fault)
            raise RpcError(-8, str(fault)) from fault
        self.blocks.append(share)
        self.job = DagJob(self.job.algo, self.job.height + 1, self.job.target)
        return True


class EthereumNode(Chain):
    WORK, SUBMIT = "eth_getWork", "eth_submitWork"
    gives_height = True

    def __init__(self, algo, height, target, judge=judge_by_small_module):
        methods = {self.WORK: self.work, self.SUBMIT: self.submit}
        methods["eth_getBlockByNumber"] = self.block
        super().__init__(algo, height, target, judge, version="2.0", **methods)

    def work(self):
        return self.job.eth_work(self.gives_height)

    def block(self, number, _):
        if number == "latest":
            return {"difficulty": hex(2**256 // self.job.target), "nonce": "0x" + "00" * 8}
        share = self.block_at(int(number, 16))
        return share and {"nonce": f"0x{share.nonce}"}

    def submit(self, nonce, header, mix):
        if hex_field(header, 64) != self.job.header:
            return False
        return self.take_block(lambda: DagShare(self.job, hex_field(nonce, 16), hex_field(mix, 64)))


class RavencoinNode(Chain):
    WORK, SUBMIT = "getblocktemplate", "pprpcsb"
    NO_SUCH_HEADER = "Block header hash not found in block data"

    def __init__(self, algo, height, target, judge=judge_by_small_module):
        methods = {self.WORK: self.work, self.SUBMIT: self.submit}
        methods["getblockhash"] = lambda height: f"{height:064x}"
        methods["getblock"] = lambda name: {"mixhash": self.block_at(int(name, 16)).mix}
        super().__init__(algo, height, target, judge, login="WALLET.rig:x", **methods)

    def work(self, *params):
        if len(params) > 1:
            raise RpcError(-1, "getblocktemplate ( TemplateRequest )")
        return self.template()

    def template(self):
        return {
            "height": self.job.height,
            "target": f"{self.job.target:064x}",
            "curtime": 1700000000 + len(self.calls),
            "longpollid": "1",
            "pprpcheader": self.job.header.upper(),  # so that any rewriting of it shows
            "pprpcepoch": self.job.height // EPOCH_HEIGHTS[self.job.algo],
        }

    def read_nonce(self, text):
        return int(text, 16)

    def submit(self, header, mix, nonce):
        if header != self.job.header.upper():
            raise RpcError(-32602, self.NO_SUCH_HEADER)
        nonce = f"{self.read_nonce(nonce):016x}"
        return self.take_block(lambda: DagShare(self.job, nonce, hex_field(mix, 64, lead="")))


class FiroNode(RavencoinNode):
    """`payees` has the address for which each header's block is kept."""

    NO_SUCH_HEADER = "Job not found"

    def __init__(self, *words):
        super().__init__(*words)
        self.payees = {}
        self.methods["validateaddress"] = lambda address: {"isvalid": address.startswith("a")}

    def work(self, request=None, address=None):
        if address:
            assert isinstance(request, dict)
            self.payees.setdefault(self.job.header, address)
        return self.template()

    def read_nonce(self, text):
        """std::stoull with base 0."""
        return int(text, 16) if text.startswith("0x") else int(re.match(r"\d*", text)[0] or 0)

    def submit(self, header, mix, nonce):
        if header.lower() not in self.payees:
            raise RpcError(-32602, self.NO_SUCH_HEADER)
        super().submit(header, mix, nonce)
        return "duplicate"
