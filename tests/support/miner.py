"""Running nadir as its users do, and reading how it stands. The build is the current folder."""

import contextlib
import http.client
import itertools
import json
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from .lifetime import Scoped
from .server import free_port

SOURCE = Path(__file__).resolve().parents[2]
VECTORS = SOURCE / "tests" / "vectors"
BUILD = Path.cwd()
NADIR = str(BUILD / "nadir")
TEST_MODULES = BUILD / "tests" / "modules"
INSTANT = TEST_MODULES / "odd" / "instant.so"
SANITIZED = "-fsanitize" in (BUILD / "config.log").read_text(errors="replace")
PATIENCE = 300
SECONDS_TO_END = 10
ON_CPU = ("--backend", "cpu", "-t", "1")
SHARE_OUTCOMES = ("accepted", "rejected", "stale", "unanswered", "lost")
CACHE = tempfile.TemporaryDirectory(prefix="nadir-cache-")  # in place of the user's own
RUNS = itertools.count()


def rows(name):
    lines = (VECTORS / name).read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


GENESIS = rows("headers.tsv")[0][1]


def environment(extra):
    """Unless told otherwise, a run has no proxy, and finds no blocks that another has left."""
    settings = dict.fromkeys(("all_proxy", "no_proxy", "NO_PROXY"), "")
    settings |= {"XDG_CACHE_HOME": CACHE.name, "XDG_STATE_HOME": f"{CACHE.name}/{next(RUNS)}"}
    return os.environ | {name: str(value) for name, value in (settings | (extra or {})).items()}


def command(program, words):
    """A stand-in pool or node among the words stands for -o and its URL."""
    groups = (("-o", word.url) if hasattr(word, "url") else (word,) for word in words)
    return [program, *map(str, itertools.chain(*groups))]


def run(*words, env=None, program=NADIR, status=None, **more):
    """Checks the exit status, if one is given."""
    more = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": PATIENCE, **more}
    done = subprocess.run(command(program, words), env=environment(env), text=True, **more)
    assert status in (None, done.returncode), f"{done.stdout}{done.stderr}"
    return done


def refusal(*words, env=None):
    """What nadir says of bad input, on which it must exit with 1 and leave stdout empty."""
    done = run(*words, env=env, status=1)
    assert done.stdout == ""
    return done.stderr


def run_json(*words, env=None):
    done = run(*words, "--json", env=env, status=0)
    return [json.loads(line) for line in done.stdout.splitlines()]


def wait_until(condition, describe=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain\n{describe()}"
        time.sleep(0.01)
    return result


def proc(pid, name):
    return Path(f"/proc/{pid}/{name}").read_text()


def fetch(port, path, method="GET", headers=None, body=None, host="127.0.0.1"):
    """Returns None if nobody listens there."""
    server = http.client.HTTPConnection(host, port, timeout=PATIENCE)
    with contextlib.closing(server), contextlib.suppress(ConnectionError):
        server.request(method, path, body, headers or {})
        reply = server.getresponse()
        reply.text = reply.read().decode()
        return reply


class Miner(Scoped):
    """nadir, or another program, in the background. With a `port`, it serves its status there."""

    def __init__(self, *words, env=None, program=NADIR, cwd=None, port=None):
        self.port, self.log = port, ""
        self.process = subprocess.Popen(
            command(program, ("-b", 0, "--http-bind", port, *words) if port else words),
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=environment(env),
            start_new_session=True,
        )
        self.reader = threading.Thread(target=self.read)
        self.reader.start()
        super().__init__()

    def read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.log += line

    def close(self):
        """Not by SIGKILL at once, which could fall between a log line and the file it tells of."""
        self.process.terminate()
        self.reader.join(SECONDS_TO_END)
        self.process.kill()
        self.status()

    def status(self):
        """Waits for nadir and its workers to end."""
        status = self.process.wait(PATIENCE)
        self.reader.join(PATIENCE)
        assert not self.reader.is_alive(), "a worker outlived nadir"
        return status

    def ends_with(self, status):
        """Returns the log."""
        assert self.status() == status, self.log
        return self.log

    def finish(self):
        """Ends the run, and returns its last line's counts of shares, which must add up."""
        self.process.terminate()
        line = re.search(r"Shares: (.*found)", self.ends_with(0))[1]
        counts = {name: int(number) for number, name in re.findall(r"(\d+) (\w+)", line)}
        assert counts["found"] == sum(counts[outcome] for outcome in SHARE_OUTCOMES)
        return counts

    def workers(self):
        parents = {}
        for path in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                parents[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()[1]
        return [child for child, parent in parents.items() if int(parent) == self.process.pid]

    def until(self, condition):
        def holds():
            ended = not self.reader.is_alive()
            result = condition()
            assert result or not ended, f"ended too soon\n{self.log}"
            return result

        return wait_until(holds, lambda: self.log)

    def wait_for(self, text, times=1):
        self.until(lambda: self.log.count(text) >= times)
        return self

    def mines_on(self, pool, shares=3):
        """Waits for that many more accepted shares."""
        wanted = pool.accepted + shares
        self.until(lambda: pool.accepted >= wanted)

    def get(self, path, **request):
        return self.until(lambda: fetch(self.port, path, **request))

    def report(self):
        """The JSON status, whose counts must add up, for the rig and for each pool."""
        report = json.loads(self.get("/status.json").text)
        of_pools = [pool["shares"] for pool in report["pools"]]
        for counts in (report["shares"], *of_pools):
            assert counts["found"] == sum(counts[key] for key in (*SHARE_OUTCOMES, "in_flight"))
        for key in ("found", *SHARE_OUTCOMES) if of_pools else ():
            assert report["shares"][key] == sum(counts[key] for counts in of_pools)
        return report

    def report_when(self, condition):
        return self.until(lambda: condition(report := self.report()) and report)

    def device_when(self, index, condition):
        report = self.report_when(lambda report: condition(report["devices"][index]))
        return report["devices"][index]

    def device_in(self, state, index=0):
        return self.device_when(index, lambda device: device["state"] == state)

    def pools_in(self, *states):
        self.report_when(lambda report: tuple(pool["state"] for pool in report["pools"]) == states)

    def finds_more(self, index=0):
        found = self.report()["devices"][index]["found"]
        return self.device_when(index, lambda device: device["found"] > found + 1)

    def pauses(self):
        return [int(seconds) for seconds in re.findall(r"restarts in (\d+) s", self.log)]


def watched(*words, env=None):
    """A miner whose status can be read."""
    return Miner(*words, env=env, port=free_port())


def pool_flags(*words):
    """The usual flags for a stand-in pool, and then the words, which win."""
    return ("-a", "sha256d", "-u", "me", "-p", "x", "-R", 1, "-b", 0, *ON_CPU, *words)


def mining(*words, env=None):
    return watched(*pool_flags(*words), env=env)


def waiting(*words):
    """A miner whose pool is dead, so that it costs no CPU time."""
    url = f"stratum+tcp://127.0.0.1:{free_port()}"
    return Miner("-a", "sha256d", "-o", url, "-u", "me", *ON_CPU, *words)


def preloading(source):
    """Builds a C file that replaces some of libc, and gives the environment that loads it."""
    source, library = SOURCE / "tests" / source, f"{CACHE.name}/{next(RUNS)}.so"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source], check=True)
    return {"LD_PRELOAD": library, "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}


def assert_ends_within_a_second(start, number=signal.SIGTERM):
    """Signals the miner that `start` returns. A busy machine gets three tries."""

    def seconds_to_end():
        miner = start()
        began = time.monotonic()
        os.killpg(miner.process.pid, number)
        miner.ends_with(0)
        return time.monotonic() - began

    assert any(seconds_to_end() < 1 for _ in range(3))
