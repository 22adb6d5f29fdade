"""A Stratum V1 pool on loopback, which rebuilds and hashes every share with Python's hashlib."""

import contextlib
import hashlib
import itertools
import json
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from .server import Server, hang_up

DIFFICULTY_1 = 0xFFFF << 208
# Version, one input that spends nothing, and a script that starts with a height.
COINBASE_START = "01000000" + "01" + "00" * 32 + "ffffffff" + "20" + "03010203"
FIRST_TIME = 0x65000000


def sha256d(data):
    return hashlib.sha256(hashlib.sha256(data).digest()).digest()


def scrypt(data):
    return hashlib.scrypt(data, salt=data, n=1024, r=1, p=1, dklen=32)


def instant(header):
    """The hash of tests/algos/handmade.c, whose engine takes no time for any range."""
    return bytes(28) + header[76:]


# The hash, the difficulty factor, and a difficulty at which one thread finds many shares a second.
ALGOS = {
    "sha256d": (sha256d, 1, 2**-13),
    "scrypt": (scrypt, 65536, 2**-7),
    "instant": (instant, 1, 1),
}


@dataclass
class Job:
    name: str
    previous: bytes
    coinbase_end: str
    bits: int
    version: int = 0x20000000
    hash_coinbase: Callable = sha256d

    def params(self, clean):
        words = b"".join(self.previous[at : at + 4][::-1] for at in range(0, 32, 4))
        numbers = [f"{number:08x}" for number in (self.version, self.bits, FIRST_TIME)]
        return [self.name, words.hex(), COINBASE_START, self.coinbase_end, [], *numbers, clean]

    def header(self, extranonce, version, moment, nonce):
        root = self.hash_coinbase(bytes.fromhex(COINBASE_START + extranonce + self.coinbase_end))
        numbers = [number.to_bytes(4, "little") for number in (version, moment, self.bits, nonce)]
        return numbers[0] + self.previous + root + b"".join(numbers[1:])


@dataclass
class Share:
    client: "Client"
    job: Job
    extranonce2: str
    version: int
    time: int
    difficulty: float


class Client:
    def __init__(self, connection, extranonce1):
        self.connection, self.extranonce1 = connection, extranonce1
        self.login = self.mask = None
        self.lock = threading.Lock()

    def send_line(self, line):
        with self.lock, contextlib.suppress(OSError):
            self.connection.sendall(line + b"\n")

    def send(self, **message):
        self.send_line(json.dumps(message).encode())

    def notify(self, method, *params):
        self.send(id=None, method=method, params=params)

    def answer(self, request, result=None, error=None):
        self.send(id=request["id"], result=result, error=error)

    def hang_up(self):
        hang_up(self.connection)


class Pool(Server):
    """For a `with` block, which fails if a share was malformed or came twice. A test bends it
    through its attributes, and through `handlers` of (client, request) by method."""

    def __init__(self, algo="sha256d", tls=None, host="127.0.0.1", up=True, **changes):
        self.hash, self.factor, self.difficulty = ALGOS[algo]
        self.tls, self.extranonce2_bytes, self.bits, self.mask = tls, 4, 0x1D00FFFF, None
        self.hash_coinbase = sha256d
        self.resumes = False  # gives every connection the same extranonce1
        self.subscriptions = [["mining.set_difficulty", "d"], ["mining.notify", "session"]]
        self.refusal = lambda _: None  # of a share that meets the difficulty
        self.handlers = {
            "mining.configure": self.configure,
            "mining.subscribe": self.subscribe,
            "mining.authorize": self.authorize,
            "mining.extranonce.subscribe": lambda client, request: client.answer(request, True),
            "mining.submit": self.submit,
        }
        assert set(changes) <= set(vars(self)), changes
        vars(self).update(changes)
        self.clients, self.requests, self.faults, self.headers = [], [], [], set()
        self.shares, self.accepted, self.jobs = [], 0, {}
        self.names, self.extranonces = itertools.count(1), itertools.count(1)
        self.lock = threading.RLock()
        self.job = self.new_job()
        super().__init__(host, up)
        self.url = f"stratum+{'ssl' if tls else 'tcp'}://{self.address}"

    def new_job(self, coinbase_end="ffffffff00"):
        job = Job(f"j{next(self.names)}", os.urandom(32), coinbase_end, self.bits)
        job.hash_coinbase = self.hash_coinbase
        self.jobs[job.name] = job
        return job

    def announce(self, job=None, clean=True):
        with self.lock:
            self.job = job or self.new_job()
            self.broadcast("mining.notify", *self.job.params(clean))
            return self.job

    def broadcast(self, method, *params):
        for client in list(self.clients):
            client.notify(method, *params)

    def shares_of(self, job):
        return [share for share in self.shares if share.job is job]

    def times_of(self, method):
        return [moment for moment, request in self.requests if request.get("method") == method]

    def params_of(self, method):
        return [request["params"] for _, request in self.requests if request["method"] == method]

    def serve(self, connection):
        if not self.tls:
            self.converse(connection)
            return
        with self.tls.wrap_socket(connection.dup(), server_side=True) as secured:
            self.converse(secured)

    def converse(self, connection):
        client = Client(connection, f"{1 if self.resumes else next(self.extranonces):08x}")
        try:
            with connection.makefile("rb") as lines:
                for line in lines:
                    if line.startswith(b"{") and line.endswith(b"\n"):
                        self.take(client, json.loads(line))
                    elif line.strip():
                        client.send(id=None, result=None, error=[20, "not JSON", None])
                        return
        finally:
            with self.lock:
                self.clients = [other for other in self.clients if other is not client]

    def take(self, client, request):
        with self.lock:
            if "method" in request:
                self.requests.append((time.monotonic(), request))
                self.handlers[request["method"]](client, request)

    def configure(self, client, request):
        client.mask = self.mask
        agreed = {"version-rolling": True, "version-rolling.mask": f"{self.mask or 0:08x}"}
        client.answer(request, agreed if self.mask else {"version-rolling": False})

    def subscribe(self, client, request):
        client.answer(request, [self.subscriptions, client.extranonce1, self.extranonce2_bytes])

    def authorize(self, client, request):
        client.login = tuple(request["params"])
        client.answer(request, True)
        client.notify("mining.set_difficulty", self.difficulty)
        client.notify("mining.notify", *self.job.params(True))
        self.clients.append(client)

    def read_share(self, client, user, name, extranonce2, moment, nonce, bits=None):
        job, moment = self.jobs[name], int(moment, 16)
        assert user == client.login[0], "another user"
        assert len(extranonce2) == 2 * self.extranonce2_bytes, "extranonce2 of another size"
        assert (bits is None) == (client.mask is None), "version bits against the agreement"
        version = job.version
        if bits:
            assert not int(bits, 16) & ~client.mask, "version bits outside the mask"
            version = version & ~client.mask | int(bits, 16)
        header = job.header(client.extranonce1 + extranonce2, version, moment, int(nonce, 16))
        assert header not in self.headers, "a duplicate"
        self.headers.add(header)
        difficulty = self.factor * DIFFICULTY_1 / (int.from_bytes(self.hash(header), "little") or 1)
        return Share(client, job, extranonce2, version, moment, difficulty)

    def judge(self, client, request):
        """Records the share, and gives the reason to refuse it or None."""
        try:
            share = self.read_share(client, *request["params"])
        except (AssertionError, KeyError, TypeError, ValueError) as fault:
            self.faults.append((fault, request))
            return "malformed"
        self.shares.append(share)
        if share.difficulty < self.difficulty:
            return f"low difficulty share of {share.difficulty:.6g}"
        return self.refusal(share)

    def submit(self, client, request):
        refusal = self.judge(client, request)
        self.accepted += not refusal
        client.answer(request, None if refusal else True, [23, refusal, None] if refusal else None)

    def __exit__(self, *_):
        super().__exit__()
        assert not self.faults, self.faults[:3]


def ignore(_client, _request):
    """A handler."""


def hang_up_on(client, _request):
    """A handler."""
    client.hang_up()
