"""Running nadir as its users do. The build is the current folder."""

import functools
import itertools
import json
import os
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

BUILD = Path.cwd()
NADIR = str(BUILD / "nadir")
TEST_MODULES = BUILD / "tests" / "modules"
VECTORS = Path(__file__).resolve().parent.parent / "vectors"
PATIENCE = 300
ON_CPU = ("--backend", "cpu", "-t", "1")
CACHE = tempfile.TemporaryDirectory(prefix="nadir-cache-")  # in place of the user's own
RUNS = itertools.count()


def environment(extra):
    """Unless told otherwise, no run finds the blocks that another has left."""
    state = Path(CACHE.name, f"state-{next(RUNS)}")
    settings = {"XDG_CACHE_HOME": CACHE.name, "XDG_STATE_HOME": state, **(extra or {})}
    return {**os.environ, **{name: str(value) for name, value in settings.items()}}


def run(*words, env=None, program=NADIR, timeout=PATIENCE):
    return subprocess.run(
        [program, *map(str, words)],
        capture_output=True,
        text=True,
        timeout=timeout,
        env=environment(env),
        check=False,
    )


def run_json(*words, env=None):
    done = run(*words, "--json", env=env)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def rows(name):
    lines = (VECTORS / name).read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


GENESIS = rows("headers.tsv")[0][1]


@functools.cache
def gpus():
    return run_json("-n")


needs_gpu = unittest.skipUnless(gpus(), "no GPU")
needs_simulator = unittest.skipUnless(
    any("gpusim" in gpu["name"].lower() for gpu in gpus()), "no GPU simulator"
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, describe=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain\n{describe()}"
        time.sleep(0.01)
    return result


class Miner:
    """nadir in the background, for a `with` block."""

    def __init__(self, *words, env=None, program=NADIR, cwd=None):
        self.process = subprocess.Popen(
            [program, *map(str, words)],
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=environment(env),
            start_new_session=True,
        )
        self.log = ""
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def read(self):
        for line in self.process.stdout:
            self.log += line

    def wait_for(self, text, times=1):
        def seen():
            ended = not self.reader.is_alive()
            found = self.log.count(text) >= times
            assert found or not ended, f"ended without {text!r}\n{self.log}"
            return found

        wait_until(seen, lambda: self.log)

    def status(self):
        """Waits for nadir and its workers to end."""
        status = self.process.wait(PATIENCE)
        self.reader.join(PATIENCE)
        assert not self.reader.is_alive(), "a worker outlived nadir"
        return status

    def workers(self):
        pid = self.process.pid
        statuses = {}
        for path in Path("/proc").glob("[0-9]*/stat"):
            try:
                statuses[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()
            except OSError:
                continue
        return [child for child, fields in statuses.items() if int(fields[1]) == pid]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.status()
        self.process.stdout.close()
