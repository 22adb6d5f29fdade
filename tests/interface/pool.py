"""A Stratum pool on loopback that gives one job, and judges shares as it is told."""

import contextlib
import json
import socket
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

from e2e.rig import ON_CPU, Miner, wait_until

HEIGHT = 0x030201
# A coinbase up to the extranonce: version, one null input, and a script that starts with HEIGHT.
COINBASE_START = "01000000" + "01" + "00" * 32 + "ffffffff" + "0c" + "03010203"
COINBASE_END = "ffffffff" + "01" + "00" * 8 + "0151" + "00000000"
EASY, HARD = 2**-10, 2**40


@contextlib.contextmanager
def dead_pool():
    """The URL of a port that refuses connections, and that nobody else can take meanwhile."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"stratum+tcp://127.0.0.1:{holder.getsockname()[1]}"


@contextlib.contextmanager
def waiting(*words):
    """A miner that has no work, and so costs no CPU time."""
    with (
        dead_pool() as url,
        Miner("-a", "sha256d", "-o", url, "-u", "me", *ON_CPU, *words) as miner,
    ):
        yield miner


class Connection(StreamRequestHandler):
    def send(self, **message):
        self.wfile.write(json.dumps(message).encode() + b"\n")

    def reply_to(self, request):
        pool, method = self.server, request["method"]
        result = {"mining.subscribe": [[], "0a0b0c0d", 4], "mining.configure": {}}.get(method, True)
        pool.requests.append(request)
        refusal = None
        if method == "mining.submit" and pool.rejections:
            refusal = pool.rejections.pop(0)
        elif method == "mining.authorize" and not pool.admits:
            refusal = "Unauthorized worker"
        if refusal:
            self.send(id=request["id"], result=None, error=[20, refusal, None])
            return
        self.send(id=request["id"], result=result, error=None)
        if method == "mining.authorize":
            pool.logins.append(tuple(request["params"]))
            job = [pool.job_id, "00" * 32, COINBASE_START, COINBASE_END, []]
            job += ["20000000", pool.bits, "65000000", True]
            self.send(id=None, method="mining.set_difficulty", params=[pool.difficulty])
            self.send(id=None, method="mining.notify", params=job)
            for notice in pool.notices:
                self.send(id=None, method=notice, params=[])

    def handle(self):
        self.server.link = self.connection
        with contextlib.suppress(ConnectionError):
            for line in self.rfile:
                if line.endswith(b"\n"):
                    self.reply_to(json.loads(line))


class Pool(ThreadingTCPServer):
    """For a `with` block. `logins` lists each user and password that it was given, and
    `rejections` has a reason, or None, for each of the first shares."""

    daemon_threads = True

    def __init__(self, difficulty=HARD, job_id="j1", bits="1d00ffff", admits=True, rejections=()):
        super().__init__(("127.0.0.1", 0), Connection)
        self.difficulty, self.job_id, self.logins = difficulty, job_id, []
        self.bits, self.admits, self.rejections = bits, admits, list(rejections)
        self.requests, self.notices, self.link = [], [], None
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"stratum+tcp://{self.address}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def next_login(self, miner):
        wait_until(lambda: self.logins or miner.process.poll() is not None, lambda: miner.log)
        assert self.logins, f"ended without a login\n{miner.log}"
        return self.logins.pop(0)

    def hang_up(self):
        self.link.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
