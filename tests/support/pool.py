"""The stand-in pool. It rebuilds every share's header, and hashes it with Python's hashlib."""

import contextlib
import hashlib
import itertools
import json
import os
import threading
import time
from dataclasses import dataclass

from .server import Server, hang_up

DIFFICULTY_1 = 0xFFFF << 208
EASY, HARD = 2**-10, 2**40  # for a few shares a second, and for none
HEIGHT = 0x030201
# Version, one input that spends nothing, and a script that starts with HEIGHT.
COINBASE_START = "01000000" + "01" + "00" * 32 + "ffffffff" + "20" + "03010203"
FIRST_TIME = 0x65000000


def sha256d(data):
    return hashlib.sha256(hashlib.sha256(data).digest()).digest()


def scrypt(data):
    return hashlib.scrypt(data, salt=data, n=1024, r=1, p=1, dklen=32)


def instant(header):
    """The hash of tests/algos/handmade.c, whose engine takes no time for any range."""
    return bytes(28) + header[76:]


def swap_words(data):
    return b"".join(data[at : at + 4][::-1] for at in range(0, len(data), 4))


# The hash, the difficulty factor, and a difficulty at which one thread finds many shares a second.
ALGOS = {
    "sha256d": (sha256d, 1, 2**-13),
    "scrypt": (scrypt, 65536, 2**-7),
    "instant": (instant, 1, 1),
}


class Client:
    def __init__(self, connection):
        self.connection, self.lock = connection, threading.Lock()
        self.login = self.mask = self.extranonce1 = None

    def send_line(self, line):
        with self.lock, contextlib.suppress(OSError):
            self.connection.sendall(line + b"\n")

    def send(self, **message):
        self.send_line(json.dumps(message).encode())

    def notify(self, method, *params):
        self.send(id=None, method=method, params=params)

    def answer(self, request, result=None, error=None):
        self.send(id=request["id"], result=result, error=error)


# A handler takes a client and its request.
def agree(client, request):
    client.answer(request, True)


def ignore(_client, _request):
    pass


def hang_up_on(client, _request):
    hang_up(client.connection)


def refuse_with(reason):
    return lambda client, request: client.answer(request, False, [24, reason, None])


class StratumServer(Server):
    """What all dialects share: lines of JSON, which go to `handlers` by their method. One that
    raises fails the test. `clients` have logged in, and `greetings` has each connection's first
    method."""

    def __init__(self, handlers, **where):
        self.handlers, self.lock = handlers, threading.RLock()
        self.clients, self.requests, self.greetings, self.shares = [], [], [], []
        super().__init__(**where)
        self.url = f"stratum+{'ssl' if self.tls else 'tcp'}://{self.address}"

    def serve(self, connection):
        client = Client(connection)
        try:
            with connection.makefile("rb") as lines:
                for number, line in enumerate(filter(bytes.strip, lines)):
                    if not (line.startswith(b"{") and line.endswith(b"\n")):
                        client.send(id=None, result=None, error=[20, "not JSON", None])
                        return
                    if "method" in (request := json.loads(line)):
                        self.take(client, request, is_first=number == 0)
        finally:
            with self.lock:
                self.clients = [other for other in self.clients if other is not client]

    def take(self, client, request, is_first):
        with self.lock:
            self.requests.append((time.monotonic(), request))
            if is_first:
                self.greetings.append(request["method"])
            try:
                self.handlers.get(request["method"], self.unknown)(client, request)
            except Exception as fault:
                self.faults.append(f"{fault!r} in {request}")
                client.answer(request, None, [20, "malformed", None])

    def unknown(self, _client, _request):
        raise AssertionError("an unknown method")

    def broadcast(self, method, *params):
        for client in list(self.clients):
            client.notify(method, *params)

    def shares_of(self, job):
        return [share for share in self.shares if share.job is job]

    def times_of(self, method):
        return [moment for moment, request in self.requests if request["method"] == method]

    def params_of(self, method):
        return [request["params"] for _, request in self.requests if request["method"] == method]

    def close(self):
        self.go_down()
        with self.lock:  # a share may be under judgement
            super().close()


@dataclass
class Job:
    name: str
    previous: bytes
    coinbase_end: str
    bits: int
    version: int = 0x20000000

    def params(self, clean):
        previous = swap_words(self.previous).hex()
        numbers = [f"{number:08x}" for number in (self.version, self.bits, FIRST_TIME)]
        return [self.name, previous, COINBASE_START, self.coinbase_end, [], *numbers, clean]

    def header(self, root, version, moment, nonce):
        numbers = [number.to_bytes(4, "little") for number in (version, moment, self.bits, nonce)]
        return numbers[0] + self.previous + root + b"".join(numbers[1:])


@dataclass
class Share:
    client: Client
    job: Job
    extranonce2: str
    version: int
    time: int
    difficulty: float


class Pool(StratumServer):
    """Bitcoin's dialect. A share that is malformed or comes twice fails the test, which bends the
    pool through its attributes and `handlers`."""

    def __init__(self, algo="sha256d", tls=None, host="127.0.0.1", up=True, **changes):
        self.hash, self.factor, self.difficulty = ALGOS[algo]
        self.extranonce2_bytes, self.bits, self.mask = 4, 0x1D00FFFF, None
        self.hash_coinbase, self.job_prefix = sha256d, "job"
        self.resumes = False  # gives every connection the same extranonce1
        self.subscriptions = [["mining.set_difficulty", "d"], ["mining.notify", "session"]]
        self.refusal = lambda _: None  # of a share that meets the difficulty
        assert set(changes) <= set(vars(self)), changes
        vars(self).update(changes)
        self.jobs, self.headers, self.logins, self.accepted = {}, set(), [], 0
        self.extranonces = itertools.count(1)
        self.job = self.new_job()
        handlers = {
            "mining.configure": self.configure,
            "mining.subscribe": self.subscribe,
            "mining.authorize": self.authorize,
            "mining.extranonce.subscribe": agree,
            "mining.submit": self.submit,
        }
        super().__init__(handlers, host=host, up=up, tls=tls)
        self.flags = ("-o", self.url, "-u", "me")

    def new_job(self, coinbase_end="ffffffff00"):
        """The previous block's hash starts with the job's number."""
        number = len(self.jobs) + 1
        previous = bytes([number % 256]) + os.urandom(31)
        job = Job(f"{self.job_prefix}{number}", previous, coinbase_end, self.bits)
        self.jobs[job.name] = job
        return job

    def announce(self, job=None, clean=True):
        with self.lock:
            self.job = job or self.new_job()
            self.broadcast("mining.notify", *self.job.params(clean))
            return self.job

    def next_login(self, miner):
        return miner.until(lambda: self.logins).pop(0)

    def got_only_good_shares(self):
        with self.lock:
            return 0 < self.accepted == len(self.shares)

    def configure(self, client, request):
        client.mask = self.mask
        agreed = {"version-rolling": True, "version-rolling.mask": f"{self.mask or 0:08x}"}
        client.answer(request, agreed if self.mask else {"version-rolling": False})

    def subscribe(self, client, request):
        client.extranonce1 = f"{1 if self.resumes else next(self.extranonces):08x}"
        client.answer(request, [self.subscriptions, client.extranonce1, self.extranonce2_bytes])

    def authorize(self, client, request, result=True):
        client.login = tuple(request["params"])
        client.answer(request, result)
        client.notify("mining.set_difficulty", self.difficulty)
        client.notify("mining.notify", *self.job.params(True))
        self.clients.append(client)
        self.logins.append(client.login)

    def read_share(self, client, user, name, extranonce2, moment, nonce, bits=None):
        job, moment = self.jobs[name], int(moment, 16)
        assert user == client.login[0], "another user"
        assert len(extranonce2) == 2 * self.extranonce2_bytes, "extranonce2 of another size"
        assert (bits is None) == (client.mask is None), "version bits against the agreement"
        version = job.version
        if bits:
            assert not int(bits, 16) & ~client.mask, "version bits outside the mask"
            version = version & ~client.mask | int(bits, 16)
        coinbase = COINBASE_START + client.extranonce1 + extranonce2 + job.coinbase_end
        root = self.hash_coinbase(bytes.fromhex(coinbase))
        header = job.header(root, version, moment, int(nonce, 16))
        assert header not in self.headers, "a duplicate"
        self.headers.add(header)
        difficulty = self.factor * DIFFICULTY_1 / (int.from_bytes(self.hash(header), "little") or 1)
        return Share(client, job, extranonce2, version, moment, difficulty)

    def judge(self, share):
        """Gives the reason to refuse it, or None."""
        if share.difficulty < self.difficulty:
            return f"low difficulty share of {share.difficulty:.6g}"
        return self.refusal(share)

    def submit(self, client, request):
        self.shares.append(self.read_share(client, *request["params"]))
        refusal = self.judge(self.shares[-1])
        self.accepted += not refusal
        client.answer(request, None if refusal else True, [23, refusal, None] if refusal else None)
