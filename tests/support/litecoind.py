"""A real node, in regtest on loopback."""

import base64
import json
import socket

from .lifetime import keep
from .miner import ON_CPU, Miner, fetch
from .server import free_port

COIN = 10**8
FLAGS = """-regtest -connect=0 -listen=0 -dnsseed=0 -rpcbind=127.0.0.1 -keypool=5 -printtoconsole=0
    -rpcallowip=127.0.0.1 -maxtipage=2000000000 -peertimeout=9999 -fallbackfee=0.001"""


def call_node(port, login, method, *params):
    body = json.dumps({"id": 1, "method": method, "params": params})
    reply = fetch(port, "/", "POST", {"Authorization": b"Basic " + base64.b64encode(login)}, body)
    if not reply or (answer := json.loads(reply.text))["error"]:
        raise RuntimeError(reply and reply.text)
    return answer["result"]


class Litecoind:
    def __init__(self, folder, *flags):
        # It gives no template without a peer; one that never answers will do.
        self.peer = keep(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        self.port, self.cookie = free_port(), folder / "regtest" / ".cookie"
        self.url = f"http://127.0.0.1:{self.port}"
        self.by_password = "-rpcuser=me" in flags
        words = (*FLAGS.split(), f"-datadir={folder}", f"-rpcport={self.port}", *flags)
        Miner(*words, program="litecoind").until(self.is_up)
        self.call("createwallet", "test")
        self.address = self.call("getnewaddress", "", "bech32")

    def is_up(self):
        try:
            return self.call("getblockcount") == 0
        except (OSError, RuntimeError):
            return False

    def add_peer(self):
        self.call("addnode", f"127.0.0.1:{self.peer}", "onetry")

    def call(self, method, *params):
        login = b"me:secret" if self.by_password else self.cookie.read_bytes()
        return call_node(self.port, login, method, *params)

    def block(self, height):
        return self.call("getblock", self.call("getblockhash", height), 2)

    def flags(self, address=None):
        login = ("-O", "me:secret") if self.by_password else ("--cookie-file", self.cookie)
        return ("-a", "scrypt", self, *login, "--coinbase-addr", address or self.address, *ON_CPU)
